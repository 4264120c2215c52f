"""`qfuzz regress`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from qfuzz.cli import file_flags, flags
from qfuzz.cli.run import LOADED_AT
from qfuzz.cli.settings import Junit, SettingsFile, SummaryFile

DEFAULT_COMPARISON_TIME = "10m"


def regress(
    old: Annotated[str, Option(metavar="T", help="The version to compare with, such as qiskit==2.4.0.")],
    new: Annotated[str, Option(metavar="T", help="The version under test, such as qiskit or qiskit@PYTHON.")],
    passes: flags.Passes = None,
    generators: Annotated[
        list[str] | None, Option("--generator", metavar="G", help="Use only this one. May be repeated.")
    ] = None,
    time: Annotated[
        str | None,
        Option(metavar="DURATION", help=f"Stop within this time; without --programs, {DEFAULT_COMPARISON_TIME}."),
    ] = None,
    programs: Annotated[int | None, Option(min=1, help="Stop after this many programs.")] = None,
    cpu_time: flags.CpuTime = None,
    seed: flags.Seed = None,
    jobs: flags.Jobs = None,
    timeout: flags.RunTimeout = None,
    baseline: flags.BaselineFile = None,
    changed: flags.Changed = None,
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
    out: flags.Out = Path("qfuzz-regress"),
    as_json: flags.Json = False,
) -> None:
    """Give two versions the same cases, and list what was introduced, what was fixed and what got worse."""

    from qfuzz.campaign.options import RunOptions
    from qfuzz.cli.session import Outputs, run_in_terminal
    from qfuzz.program.form import Data
    from qfuzz.regress.campaign import Regress

    own = {"contract": contract, "gates": cmd_gates, "features": cmd_features, "qasm": cmd_qasm}
    time = DEFAULT_COMPARISON_TIME if time is None and cpu_time is None and programs is None else time
    options = RunOptions(
        out=out,
        targets=(old, new),
        passes=tuple(passes or ()),
        generators=tuple(generators or ()),
        seconds=flags.duration(time, "--time"),
        programs=programs,
        seed=seed,
        jobs=jobs,
        timeout=flags.duration(timeout, "--timeout"),
        baseline=baseline,
        guided=False,  # programs bred from earlier results would not be independent samples
        allow=tuple(allow or ()),
        fail_on=tuple(fail_on or ()),
        cpu_seconds=flags.duration(cpu_time, "--cpu-time"),
        changed=changed,
        target_options=Data({name: value for name, value in own.items() if value is not None}),
    )
    outputs = Outputs(as_json, junit, summary, force)
    raise Exit(run_in_terminal(lambda tell: Regress(options, tell, started=LOADED_AT), outputs))


COMMANDS = {"regress": regress}
