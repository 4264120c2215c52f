"""`qfuzz regress`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Exit, Option

from qfuzz.cli import file_flags, flags
from qfuzz.cli.run import LOADED_AT
from qfuzz.cli.settings import Junit, SettingsFile, SummaryFile, is_from_settings
from qfuzz.program.errors import UsageError

DEFAULT_COMPARISON_TIME = "10m"
SEEDS = 30


def regress(
    context: Context,
    old: Annotated[str, Option(metavar="T", help="The version to compare with, such as qiskit==2.4.0.")],
    new: Annotated[str, Option(metavar="T", help="The version under test, such as qiskit or qiskit@PYTHON.")],
    paths: Annotated[
        list[Path] | None,
        Argument(metavar="[FILE...]", readable=False, help="Your own programs, in place of generated ones; see check."),
    ] = None,
    backend: file_flags.Backend = None,
    seeds: Annotated[
        int | None, Option(metavar="N", min=1, help=f"Compile each of your programs so often; by default {SEEDS}.")
    ] = None,
    sandbox: file_flags.Sandbox = False,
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
    from qfuzz.files.checking import aimed_at
    from qfuzz.regress.campaign import Regress
    from qfuzz.regress.workloads import RegressWorkloads
    from qfuzz.store.policy import BAD_USAGE, FAILED

    # Programs bred from earlier results would not be independent samples, so the run is not guided.
    options = replace(run_options(context), targets=(old, new), guided=False)
    if paths:
        for name, flag in {"generators": "--generator", "programs": "--programs", "changed": "--changed"}.items():
            if context.params[name] and not is_from_settings(context, name):
                raise UsageError(f"{flag} is for generated programs, and cannot stand beside your files")
        options, programs = replace(options, generators=(), programs=None, changed=None), None
    elif backend or seeds or sandbox:
        raise UsageError("--backend, --seeds and --sandbox are for your own programs; name their files")
    if time is None and cpu_time is None and programs is None:
        options = replace(options, seconds=flags.duration(DEFAULT_COMPARISON_TIME, "--time"))
    outputs = Outputs(as_json, junit, summary, force)
    if not paths:
        raise Exit(run_in_terminal(lambda tell: Regress(options, tell, started=LOADED_AT), outputs))
    if backend is not None:
        named, options = aimed_at(backend, options)
    loaded = file_flags.load_and_tell(paths, sandbox, options.seconds and LOADED_AT + options.seconds / 2)
    if not loaded.programs:
        raise UsageError("none of the files gave a program to compare")
    if backend is not None:
        loaded.use_backend(named)
    status = run_in_terminal(
        lambda tell: RegressWorkloads(options, loaded, seeds or SEEDS, tell, started=LOADED_AT), outputs
    )
    raise Exit(BAD_USAGE if loaded.bad and status != FAILED else status)


COMMANDS = {"regress": regress}
