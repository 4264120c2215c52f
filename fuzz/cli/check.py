"""`qfuzz check`."""

from __future__ import annotations

import sys
import time as clock
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from qfuzz.cli import file_flags, flags

# Without --time. A compiler's slowest passes can take hours on a large circuit.
BASE_SECONDS, SECONDS_PER_PROGRAM = 180, 120


def check(
    paths: file_flags.Paths,
    sandbox: file_flags.Sandbox = False,
    targets: flags.Targets = None,
    passes: flags.Passes = None,
    time: Annotated[
        str | None, Option(metavar="DURATION", help="Stop within this time; by default 3m, and 2m for each program.")
    ] = None,
    seed: flags.Seed = None,
    jobs: flags.Jobs = None,
    timeout: flags.Timeout = "30s",
    baseline: flags.BaselineFile = None,
    fail_on: flags.FailOn = None,
    contract: flags.OwnContract = None,
    cmd_gates: flags.CommandGates = None,
    cmd_features: flags.CommandFeatures = None,
    cmd_qasm: flags.CommandQasm = None,
    out: flags.Out = Path("qfuzz-out"),
    as_json: flags.Json = False,
) -> None:
    """Put your own programs through the compilers and oracles."""
    from qfuzz.campaign.coordinator import WIND_DOWN
    from qfuzz.campaign.options import RunOptions, parse_duration
    from qfuzz.campaign.summary import Summary
    from qfuzz.campaign.tally import Tally
    from qfuzz.cli.session import parse_fail_on, run_in_terminal
    from qfuzz.files.feed import FileFeed
    from qfuzz.program.form import Data

    started, asked = clock.monotonic(), None if time is None else parse_duration(time, "--time")
    hang_after, failing = parse_duration(timeout, "--timeout"), parse_fail_on(fail_on)
    loaded = file_flags.load_and_tell(paths, sandbox)
    seconds = asked or clock.monotonic() - started + BASE_SECONDS + SECONDS_PER_PROGRAM * len(loaded.programs)
    own = {"contract": contract, "gates": cmd_gates, "features": cmd_features, "qasm": cmd_qasm}
    options = RunOptions(
        out=out,
        targets=tuple(targets or ()),
        passes=tuple(passes or ()),
        seconds=seconds,
        seed=seed,
        jobs=jobs,
        timeout=hang_after,
        baseline=baseline,
        fail_on=failing,
        target_options=Data({name: value for name, value in own.items() if value is not None}),
    )
    feed, status = FileFeed(loaded, started + seconds - WIND_DOWN), 2
    if loaded.programs:
        status = run_in_terminal(options, as_json, [feed], generate=False, started=started).exit_status(failing)
    else:
        print("qfuzz: nothing was checked", file=sys.stderr)
        if as_json:
            flags.print_json(Summary(out, seed, Tally(), [], [], {feed.name: feed.status()}).as_json())
    raise Exit(1 if status == 1 or loaded.crashes else 2 if loaded.bad else status)


COMMANDS = {"check": check}
