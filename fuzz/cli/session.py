"""Runs a campaign for a command: with a display, signals that stop it cleanly, and its totals at the end."""

from __future__ import annotations

import contextlib
import os
import signal
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from typer import Context

from qfuzz.campaign.coordinator import Campaign
from qfuzz.campaign.events import Event
from qfuzz.campaign.options import RunOptions
from qfuzz.cli.flags import duration, print_json
from qfuzz.program.errors import UsageError
from qfuzz.program.form import Data
from qfuzz.program.saving import check_file, save_file
from qfuzz.regress.outcome import Comparison
from qfuzz.reports.comparison_view import print_comparison
from qfuzz.reports.junit import as_junit
from qfuzz.reports.markdown import as_markdown
from qfuzz.reports.results import Results
from qfuzz.reports.terminal import Display, new_console, print_summary
from qfuzz.store.database import Store


@dataclass(frozen=True)
class Outputs:
    """Where the results of a run go."""

    as_json: bool = False
    junit: Path | None = None
    summary: Path | None = None
    force: bool = False
    known: bool = False  # the terminal lists known findings too

    def check(self) -> None:
        """Before the run, so that a wrong path does not cost a night."""
        if self.junit is not None:
            check_file(self.junit, force=self.force)
        if (path := self.summary) is not None:
            with contextlib.suppress(OSError):
                path.parent.mkdir(parents=True, exist_ok=True)
            if (
                path.is_dir()
                or not path.parent.is_dir()
                or not os.access(path if path.exists() else path.parent, os.W_OK)
            ):
                raise UsageError(f"cannot write to {str(path)!r}; --summary takes the path of a file")

    def write(self, results: Results) -> None:
        if self.junit is not None:
            save_file(self.junit, as_junit(results), ".xml", force=self.force)
        if self.summary is not None:
            with open(self.summary, "a", encoding="utf-8") as file:
                file.write(f"\n{as_markdown(results)}")
        if self.as_json:
            print_json(results.as_json())
        elif results.comparison is None:
            print_summary(new_console(), results, self.known)
        else:
            print_comparison(new_console(), results, self.known)


def run_options(context: Context) -> RunOptions:
    """From the flags that `run`, `check` and `regress` have in common; one that the command lacks has no value."""
    given = defaultdict[str, Any](lambda: None, context.params)
    lists = ("targets", "passes", "generators", "allow", "fail_on", "references", "transforms", "oracles")
    own = {"contract": "contract", "gates": "cmd_gates", "features": "cmd_features", "qasm": "cmd_qasm"}
    return RunOptions(
        Path(given["out"]),
        seconds=duration(given["time"], "--time"),
        cpu_seconds=duration(given["cpu_time"], "--cpu-time"),
        timeout=duration(given["timeout"], "--timeout"),
        changed=None if given["changed"] is None else Path(given["changed"]),
        target_options=Data({name: given[flag] for name, flag in own.items() if given[flag] is not None}),
        **{name: given[name] for name in ("programs", "seed", "jobs", "baseline", "cluster", "method")},
        **dict[str, Any]((name, tuple(given[name] or ())) for name in lists),
    )


def run_in_terminal(make_campaign: Callable[[Callable[[Event], None]], Campaign], outputs: Outputs) -> int:
    """`make_campaign` takes the listener. Returns the exit status."""
    outputs.check()
    with contextlib.closing(Display(new_console(stderr=outputs.as_json))) as display:
        campaign = make_campaign(display)
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) is not signal.SIG_IGN or number != signal.SIGHUP:  # nohup is respected
                signal.signal(number, lambda *_: campaign.stop())
        summary = campaign.run()
    with Store(summary.folder) as store:
        results = Results(summary, Comparison.load(store))
    outputs.write(results)
    return results.exit_status
