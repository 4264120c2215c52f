"""`qfuzz check`, `qfuzz equiv`, `qfuzz generate` and `qfuzz corpus`."""

from __future__ import annotations

import itertools
import math
import secrets
import sys
import time as clock
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from qfuzz.cli import corpus, file_flags, flags
from qfuzz.program.errors import UsageError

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


def equiv(
    first: Annotated[Path, Argument(metavar="A", help="OpenQASM; or a .qpy or Qiskit .py file with one circuit.")],
    second: Annotated[Path, Argument(metavar="B", help="Likewise.")],
    tolerance: Annotated[float, Option(help="The largest distance that counts as equal.")] = 1e-6,
    ancillas: Annotated[
        bool, Option("--ancillas", help="The wider program's further qubits start in |0>, and must end there.")
    ] = False,
    from_zero: Annotated[bool, Option("--from-zero", help="Compare only on the input |0…0>.")] = False,
    sandbox: file_flags.Sandbox = False,
    as_json: flags.Json = False,
) -> None:
    """Tell whether two programs mean the same, up to global phase.

    Exit status: 0 equivalent; 1 different; 2 bad input; 3 undecided.
    """
    if not 0 < tolerance < math.inf:
        raise UsageError(f"--tolerance {tolerance:g} is not a positive number; write one such as 1e-6")
    from qfuzz.files.loading import load_one, printable

    programs = load_one(first, sandboxed=sandbox), load_one(second, sandboxed=sandbox)
    from qfuzz.files.sameness import judge

    result = judge(*programs, tolerance, ancillas=ancillas, from_zero=from_zero)
    if as_json:
        flags.print_json(result.as_json())
    else:
        print("\n".join(map(printable, result.lines())))
    raise Exit(result.exit_status)


def generate(
    generators: Annotated[
        list[str] | None, Option("--generator", metavar="G", help="By default each in turn. May be repeated.")
    ] = None,
    seed: Annotated[int | None, Option(help="By default a random one, which each program's comment gives.")] = None,
    count: Annotated[int, Option(min=1, help="How many programs to write.")] = 1,
    format_name: file_flags.Format = "qasm3",
    dialect: file_flags.Dialect = None,
    to: Annotated[Path | None, Option(metavar="DIR", help="Write a file for each; by default print them.")] = None,
) -> None:
    """Write generated programs as OpenQASM, or as Qiskit, pytket or Cirq source."""
    from qfuzz.files.formats import open_format
    from qfuzz.files.generation import choose_generators, written_programs

    chosen, seed = choose_generators(generators or ()), secrets.randbelow(10**6) if seed is None else seed
    with open_format(format_name, dialect) as form:
        if to is not None:
            file_flags.make_folder(to)
        for index, written in enumerate(itertools.islice(written_programs(chosen, form, seed), count)):
            if to is None:
                print("\n" * (index > 0) + written.text, end="")
            else:
                (to / written.file_name).write_text(written.text, encoding="utf-8")
    if to is not None:
        print(f"Wrote {count:,} program{'s' * (count != 1)} with seed {seed} to {to}")


COMMANDS = {"check": check, "equiv": equiv, "generate": generate, "corpus": corpus.app}
