"""`qfuzz regress`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Context, Exit, Option

from qfuzz.cli import file_flags, flags
from qfuzz.cli.run import LOADED_AT
from qfuzz.cli.settings import Junit, SettingsFile, SummaryFile

DEFAULT_COMPARISON_TIME = "10m"


def regress(
    context: Context,
    old: Annotated[str, Option(metavar="T", help="The version to compare with, such as qiskit==2.4.0.")],
    new: Annotated[str, Option(metavar="T", help="The version under test, such as qiskit or qiskit@PYTHON.")],
    passes: flags.Passes = None,
    generators: flags.Generators = None,
    time: Annotated[
        str | None,
        Option(metavar="DURATION", help=f"Stop within this time; without --programs, {DEFAULT_COMPARISON_TIME}."),
    ] = None,
    programs: flags.Programs = None,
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

    from qfuzz.cli.session import Outputs, run_in_terminal, run_options
    from qfuzz.regress.campaign import Regress

    # Programs bred from earlier results would not be independent samples, so the run is not guided.
    options = replace(run_options(context), targets=(old, new), guided=False)
    if time is None and cpu_time is None and programs is None:
        options = replace(options, seconds=flags.duration(DEFAULT_COMPARISON_TIME, "--time"))
    outputs = Outputs(as_json, junit, summary, force)
    raise Exit(run_in_terminal(lambda tell: Regress(options, tell, started=LOADED_AT), outputs))


COMMANDS = {"regress": regress}
