"""`qfuzz run` and `qfuzz status`."""

from __future__ import annotations

import time as clock
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Context, Exit, Option

from qfuzz.cli import file_flags, flags
from qfuzz.cli.settings import Junit, SettingsFile, SummaryFile, is_from_settings
from qfuzz.program.errors import UsageError

LOADED_AT = clock.monotonic()


def run(
    context: Context,
    targets: flags.Targets = None,
    passes: flags.Passes = None,
    generators: flags.Generators = None,
    method: Annotated[
        str | None, Option(metavar="morphq|qdiff|fuzz4all", help="Run one published method, from end to end.")
    ] = None,
    transforms: Annotated[
        list[str] | None,
        Option(
            "--transform", metavar="NAME|FAMILY", help="Use only this one; module:NAME is your own. May be repeated."
        ),
    ] = None,
    oracles: Annotated[
        list[str] | None, Option("--oracle", metavar="exact|ks|crash", help="Judge only by this one. May be repeated.")
    ] = None,
    time: Annotated[
        str | None, Option(metavar="DURATION", help="Stop within this time, such as 90s, 10m or 2h.")
    ] = None,
    programs: flags.Programs = None,
    cpu_time: flags.CpuTime = None,
    seed: flags.Seed = None,
    jobs: flags.Jobs = None,
    timeout: flags.RunTimeout = None,
    baseline: flags.BaselineFile = None,
    deterministic: Annotated[
        bool, Option("--deterministic", help="No feedback or timing, so that a run repeats.")
    ] = False,
    unguided: Annotated[bool, Option("--unguided", help="Results do not steer the choice of programs.")] = False,
    references: flags.References = None,
    changed: flags.Changed = None,
    allow: flags.Allow = None,
    fail_on: flags.FailOn = None,
    cluster: Annotated[str | None, Option(metavar="ADDRESS", help="Run the jobs on this Dask scheduler.")] = None,
    contract: flags.OwnContract = None,
    cmd_gates: flags.CommandGates = None,
    cmd_features: flags.CommandFeatures = None,
    cmd_qasm: flags.CommandQasm = None,
    llm_url: Annotated[str | None, Option(metavar="URL", help="For --generator llm; or OPENAI_BASE_URL.")] = None,
    llm_model: Annotated[str | None, Option(metavar="NAME", help="The model to ask.")] = None,
    llm_language: Annotated[str | None, Option(metavar="NAME", help="qasm, qiskit, tket or cirq.")] = None,
    llm_tokens: Annotated[int | None, Option(min=1, help="Stop asking the model after this many tokens.")] = None,
    llm_requests: Annotated[int | None, Option(min=1, max=64, help="Requests in flight at once; 4 by default.")] = None,
    llm_replay: Annotated[Path | None, Option(metavar="DIR", help="Use that campaign's replies, not a model.")] = None,
    focus: Annotated[str | None, Option(metavar="FILE|API", help="Aim the model at this text or API.")] = None,
    junit: Junit = None,
    summary: SummaryFile = None,
    settings: SettingsFile = None,
    force: file_flags.Force = False,
    out: flags.Out = Path("qfuzz-out"),
    as_json: flags.Json = False,
) -> None:
    """Run a campaign, or continue one."""
    from qfuzz.campaign.coordinator import Campaign
    from qfuzz.campaign.methods import MODEL, completed
    from qfuzz.cli.session import Outputs, run_in_terminal, run_options

    options = replace(run_options(context), deterministic=deterministic, guided=not unguided)
    if method and generators and is_from_settings(context, "method") != is_from_settings(context, "generators"):
        # A flag overrides the file.
        options = (
            replace(options, method=None) if is_from_settings(context, "method") else replace(options, generators=())
        )
    options, feeds = completed(options), []
    if MODEL in options.generators:
        from qfuzz.llm.feed import LlmFeed, LlmOptions

        if programs and not llm_replay and set(options.generators) != {MODEL}:
            raise UsageError("--programs would be used up before the model answers; use --time or --llm-tokens")
        llm = LlmOptions(
            llm_url,
            llm_model,
            llm_language,
            focus,
            llm_tokens,
            llm_replay,
            is_from_settings(context, "llm_url"),
            llm_requests,
        )
        feeds.append(LlmFeed(llm, options))
    elif llm_url or llm_model or llm_tokens or llm_requests or llm_replay or focus:
        raise UsageError("--focus and the --llm options need --generator llm or --method fuzz4all")
    outputs = Outputs(as_json, junit, summary, force)
    raise Exit(run_in_terminal(lambda tell: Campaign(options, tell, feeds, started=LOADED_AT), outputs))


def status(
    known: Annotated[bool, Option("--all", help="List the known findings too.")] = False,
    settings: SettingsFile = None,
    out: flags.Out = Path("qfuzz-out"),
    as_json: flags.Json = False,
) -> None:
    """Show a campaign's totals and findings, whether or not it is running."""
    from qfuzz.cli.session import Outputs
    from qfuzz.reports.results import Results
    from qfuzz.store.database import Store

    with Store(out) as store:
        results = Results.load(store)
    Outputs(as_json, known=known).write(results)


COMMANDS = {"run": run, "status": status}
