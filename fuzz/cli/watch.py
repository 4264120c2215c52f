"""`qfuzz watch`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Exit, Option

from qfuzz.cli import file_flags, flags
from qfuzz.cli.settings import Junit, SummaryFile
from qfuzz.cli.stored_findings import SettingsFile
from qfuzz.program.errors import UsageError

if TYPE_CHECKING:
    from collections.abc import Callable

    from qfuzz.campaign.events import Event

CONTEXT_SETTINGS = {"allow_interspersed_args": False}  # what follows the script is the script's


def watch(
    context: Context,
    command: Annotated[
        list[str] | None, Argument(metavar="SCRIPT.py [ARG...]", help="The script, and its own arguments.")
    ] = None,
    is_module: Annotated[bool, Option("-m", help="Run a module in place of a script, as `python -m` does.")] = False,
    contract: Annotated[str, Option(metavar="WORDS", help="What your own passes promise.")] = "",
    baseline: flags.BaselineFile = None,
    allow: flags.Allow = None,
    timeout: flags.RunTimeout = None,
    junit: Junit = None,
    summary: SummaryFile = None,
    settings: SettingsFile = None,
    force: file_flags.Force = False,
    out: flags.Out = Path("qfuzz-out"),
    as_json: flags.Json = False,
    calls: Annotated[Path | None, Option(hidden=True, help="Judge what pytest has recorded there.")] = None,
) -> None:
    """Run a Python script, and check every compiler pass that it runs."""
    import tempfile

    from qfuzz.campaign.options import RunOptions
    from qfuzz.cli.session import Outputs, run_in_terminal
    from qfuzz.store.database import Store
    from qfuzz.targets.watching.calls import read_calls
    from qfuzz.watch.campaign import WatchCampaign
    from qfuzz.watch.script import run_watched

    if calls is None and not command:
        raise UsageError("name a script, as in: qfuzz watch job.py, or qfuzz watch -m package.job")
    if command and not is_module and not os.path.exists(command[0]):
        raise UsageError(f"there is no script {command[0]!r}")
    limit = flags.duration(timeout, "--timeout")
    options = RunOptions(out, baseline=baseline, allow=tuple(allow or ()), timeout=limit)

    def judged_campaign(listener: Callable[[Event], None]) -> WatchCampaign:
        campaign = WatchCampaign(options, listener, contract)
        # A folder that cannot be used is to stop the command before the script runs.
        with Store(out, create=True, exclusive=True), tempfile.TemporaryDirectory(prefix="qfuzz-") as folder:
            arguments, environment = ["-m" if is_module else "--", *(command or ())], context.obj or os.environ
            status = None if calls else run_watched(arguments, environment, folder, keep_stdout_free=as_json)
            campaign.judge(read_calls(calls or Path(folder)), status)
        return campaign

    raise Exit(run_in_terminal(judged_campaign, Outputs(as_json, junit, summary, force)))


COMMANDS = {"watch": watch}
