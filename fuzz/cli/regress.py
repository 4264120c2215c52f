"""`qfuzz regress`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from qfuzz.cli import flags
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
    seed: flags.Seed = None,
    jobs: flags.Jobs = None,
    timeout: flags.Timeout = "30s",
    baseline: flags.BaselineFile = None,
    fail_on: flags.FailOn = None,
    contract: flags.OwnContract = None,
    cmd_gates: flags.CommandGates = None,
    cmd_features: flags.CommandFeatures = None,
    cmd_qasm: flags.CommandQasm = None,
    junit: Junit = None,
    summary: SummaryFile = None,
    settings: SettingsFile = None,
    out: flags.Out = Path("qfuzz-regress"),
    as_json: flags.Json = False,
) -> None:
    """Give two versions the same cases, and list what was introduced, what was fixed and what got worse."""
    from contextlib import closing

    from qfuzz.campaign.options import RunOptions, parse_duration
    from qfuzz.campaign.store import Store
    from qfuzz.cli.session import CiFiles, conclude, parse_fail_on, run_until_stopped
    from qfuzz.program.form import Data
    from qfuzz.regress.campaign import Regress
    from qfuzz.regress.outcome import Comparison
    from qfuzz.reports.results import Results
    from qfuzz.reports.terminal import Display, new_console

    own = {"contract": contract, "gates": cmd_gates, "features": cmd_features, "qasm": cmd_qasm}
    time = DEFAULT_COMPARISON_TIME if time is None and programs is None else time
    options = RunOptions(
        out=out,
        targets=(old, new),
        passes=tuple(passes or ()),
        generators=tuple(generators or ()),
        seconds=None if time is None else parse_duration(time, "--time"),
        programs=programs,
        seed=seed,
        jobs=jobs,
        timeout=parse_duration(timeout, "--timeout"),
        baseline=baseline,
        guided=False,  # programs bred from earlier results would not be independent samples
        fail_on=parse_fail_on(fail_on),
        target_options=Data({name: value for name, value in own.items() if value is not None}),
    )
    files = CiFiles(junit, summary)
    files.check()
    with closing(Display(new_console(stderr=as_json))) as display:
        totals = run_until_stopped(Regress(options, display, started=LOADED_AT))
    with Store(out) as store:
        results = Results(totals, options.fail_on, Comparison.load(store) or Comparison(old, new))
    conclude(results, as_json, files)
    raise Exit(results.exit_status)


COMMANDS = {"regress": regress}
