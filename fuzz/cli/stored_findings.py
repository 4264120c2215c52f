"""What the commands that run a stored finding share: naming its target again, and opening it."""

from __future__ import annotations

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Context, Option

from qfuzz.cli import settings
from qfuzz.program.errors import UsageError

if TYPE_CHECKING:
    from qfuzz.crashes.finding import Finding
    from qfuzz.targets.request import TargetRequest
    from qfuzz.targets.target import Target


def _apply_settings(context: Context, option: str | None) -> str | None:
    """What a campaign is to test says nothing of where a stored finding is to run, or of what excuses it."""
    settings._apply(context, option)
    defaults = context.default_map or {}
    context.default_map = {name: defaults[name] for name in defaults.keys() - {"target", "passes", "baseline"}}
    return option


SettingsFile = Annotated[
    str | None,
    Option(
        "--settings",
        metavar="FILE|none",
        is_eager=True,
        callback=_apply_settings,
        help="Where to find defaults such as `out`; by default qfuzz.toml, or [tool.qfuzz] in pyproject.toml.",
    ),
]
OwnPasses = Annotated[
    list[str] | None,
    Option("--pass", metavar="MODULE:NAME", help="Import this own pass from the current folder. May be repeated."),
]


def listed_findings(baseline: Path, identities: list[str]) -> list[tuple[Finding, TargetRequest]]:
    """A baseline names no environment, so each comes with the installed compiler. Own passes must be named again."""
    from qfuzz.crashes.baseline import read_baseline
    from qfuzz.program.errors import unknown_name
    from qfuzz.targets.request import TargetRequest

    entries, found = read_baseline(baseline).entries, []
    for identity in identities or entries:
        if identity not in entries:
            raise unknown_name("finding", identity, entries, f"{baseline} lists them")
        finding = entries[identity].finding
        own = tuple(step.name for step in finding.case.settings.steps if ":" in step.name)
        found.append((finding, TargetRequest(finding.compiler, own, trusted=False)))
    return found


def request_for(finding: Finding, stored: TargetRequest, target: str | None, passes: list[str] | None) -> TargetRequest:
    from qfuzz.targets.target import TargetSpec

    spec = None if target is None else TargetSpec.parse(target)
    if spec is not None and spec.name != finding.compiler:
        raise UsageError(f"{finding.id} is a finding of {finding.compiler}, and --target names {spec.name}")
    return stored.named_again(None if spec is None else str(spec), passes or ())


def require_sound(target: Target, finding: Finding) -> None:
    """Only a target can tell whether each option and each object's data is of the sort that it takes."""
    from qfuzz.program.stored import reading
    from qfuzz.targets.compiler import Declined

    for case in (finding.case, *finding.history):
        with reading(f"the case of {finding.id}"), contextlib.suppress(Declined):
            target.render(case.program)
            if case.settings.steps:
                target.compiler.recipe(case.program, case.settings)
