"""Runs a campaign for a command: with a display, signals that stop it cleanly, and its totals at the end."""

from __future__ import annotations

import contextlib
import os
import signal
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from qfuzz.campaign.coordinator import Campaign
from qfuzz.campaign.events import Event, Feed, Ready
from qfuzz.campaign.options import RunOptions, unknown_name
from qfuzz.campaign.store import Store
from qfuzz.campaign.summary import Summary
from qfuzz.campaign.tally import Version
from qfuzz.cli.flags import print_json
from qfuzz.oracles.verdict import Kind
from qfuzz.program.errors import UsageError
from qfuzz.regress.baselining import remember_fixed
from qfuzz.reports.comparison_view import print_comparison
from qfuzz.reports.junit import as_junit
from qfuzz.reports.markdown import as_markdown
from qfuzz.reports.results import Results
from qfuzz.reports.terminal import Display, new_console, print_summary


def parse_fail_on(values: list[str] | None) -> tuple[str, ...]:
    names = tuple(name.strip() for value in values or () for name in value.split(","))
    known = [*Kind, "flaky", "untriaged"]
    for name in names:
        if name not in known:
            raise unknown_name("--fail-on value", name, known, f"use {', '.join(known)}")
    return names


@dataclass(frozen=True)
class CiFiles:
    junit: Path | None = None
    summary: Path | None = None

    def check(self) -> None:
        """Before the run, so that a wrong path does not cost a night."""
        for path in filter(None, (self.junit, self.summary)):
            with contextlib.suppress(OSError):
                path.parent.mkdir(parents=True, exist_ok=True)
            if (
                path.is_dir()
                or not path.parent.is_dir()
                or not os.access(path if path.exists() else path.parent, os.W_OK)
            ):
                raise UsageError(f"cannot write to {str(path)!r}; --junit and --summary each take the path of a file")

    def write(self, results: Results) -> None:
        if self.junit is not None:
            self.junit.write_text(as_junit(results), encoding="utf-8")
        if self.summary is not None:
            with open(self.summary, "a", encoding="utf-8") as file:
                file.write(f"\n{as_markdown(results)}")


def run_until_stopped(campaign: Campaign) -> Summary:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN or number != signal.SIGHUP:  # nohup is respected
            signal.signal(number, lambda *_: campaign.stop())
    return campaign.run()


def conclude(results: Results, as_json: bool, files: CiFiles) -> None:
    files.write(results)
    if as_json:
        print_json(results.as_json())
    elif results.comparison is None:
        print_summary(new_console(), results.summary)
    else:
        print_comparison(new_console(), results)
    if not results.summary.checked_anything:
        new_console(stderr=True).print(
            "qfuzz: nothing was checked; allow more time, or choose other passes", soft_wrap=True
        )


def run_in_terminal(
    options: RunOptions,
    as_json: bool,
    feeds: Sequence[Feed] = (),
    *,
    generate: bool = True,
    started: float | None = None,
    files: CiFiles = CiFiles(),
) -> Summary:
    files.check()
    tested: list[Version] = []

    def listen(event: Event) -> None:
        tested.extend(event.targets if isinstance(event, Ready) else ())
        display(event)

    with contextlib.closing(Display(new_console(stderr=as_json))) as display:
        summary = run_until_stopped(Campaign(options, listen, feeds, generate=generate, started=started))
    if summary.now_fixed:
        with Store(options.out) as store:
            remember_fixed(store, summary.now_fixed, tested)
    conclude(Results(summary, options.fail_on), as_json, files)
    return summary
