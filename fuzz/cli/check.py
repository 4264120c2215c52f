"""`qfuzz check`."""

from __future__ import annotations

import time as clock
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Context, Exit, Option

from qfuzz.cli import file_flags, flags
from qfuzz.cli.run import LOADED_AT
from qfuzz.cli.settings import Junit, SettingsFile, SummaryFile

# Without --time. A compiler's slowest passes can take hours on a large circuit.
BASE_SECONDS, SECONDS_PER_PROGRAM = 180, 120


def check(
    context: Context,
    paths: file_flags.Paths,
    sandbox: file_flags.Sandbox = False,
    backend: file_flags.Backend = None,
    targets: flags.Targets = None,
    passes: flags.Passes = None,
    time: Annotated[
        str | None, Option(metavar="DURATION", help="Stop within this time; by default 3m, and 2m for each program.")
    ] = None,
    cpu_time: flags.CpuTime = None,
    seed: flags.Seed = None,
    jobs: flags.Jobs = None,
    timeout: flags.RunTimeout = None,
    baseline: flags.BaselineFile = None,
    references: flags.References = None,
    allow: flags.Allow = None,
    fail_on: flags.FailOn = None,
    contract: flags.OwnContract = None,
    cmd_gates: flags.CommandGates = None,
    cmd_features: flags.CommandFeatures = None,
    cmd_qasm: flags.CommandQasm = None,
    junit: Junit = None,
    summary: SummaryFile = None,
    settings: SettingsFile = None,
    force: file_flags.Force = False,
    out: flags.Out = Path("qfuzz-out"),
    as_json: flags.Json = False,
) -> None:
    """Put your own programs through the compilers and oracles."""
    from qfuzz.campaign.summary import Summary
    from qfuzz.cli.session import Outputs, run_in_terminal, run_options
    from qfuzz.files.checking import Check, aimed_at
    from qfuzz.files.feed import FileFeed
    from qfuzz.reports.results import Results
    from qfuzz.store.policy import BAD_USAGE, FAILED
    from qfuzz.store.tally import Tally

    options = run_options(context)
    if backend is not None:
        named, options = aimed_at(backend, replace(options, passes=options.passes or ("preset",)))
    # Reading may take half of the time, so that what was read is still checked.
    deadline = None if options.seconds is None else LOADED_AT + options.seconds / 2
    loaded, outputs = file_flags.load_and_tell(paths, sandbox, deadline), Outputs(as_json, junit, summary, force)
    if backend is not None:
        loaded.use_backend(named)
    if options.seconds is None and options.cpu_seconds is None:
        seconds = clock.monotonic() - LOADED_AT + BASE_SECONDS + SECONDS_PER_PROGRAM * len(loaded.programs)
        options = replace(options, seconds=seconds)
    feed = FileFeed(loaded, paths)
    if loaded.programs:
        status = run_in_terminal(lambda tell: Check(options, tell, feed, LOADED_AT), outputs)
    else:
        totals = Summary(
            out, seed, Tally(), [], [], {feed.name: feed.status()}, left_undone=("nothing was checked", *feed.unread())
        )
        outputs.write(Results(totals))
        status = totals.exit_status
    raise Exit(FAILED if status == FAILED or loaded.crashes else BAD_USAGE if loaded.bad else status)


COMMANDS = {"check": check}
