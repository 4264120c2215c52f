"""Sorts raw failures into groups that are probably one bug, cheaply, so that only a few of each are triaged.

A family is what a failure shows before reduction. Within a family, the failures whose programs hold the shape of a
finding already made form that finding's group, and the rest form one of their own. So a loud bug does not hide
its neighbours.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

from qfuzz.crashes import bucket
from qfuzz.crashes.finding import Change, Finding
from qfuzz.oracles.verdict import Judgement, Kind
from qfuzz.targets.compiler import CONSTRUCTION
from qfuzz.targets.settings import Case
from qfuzz.targets.target import Target


@dataclass
class Knowledge:
    """What workers are told of the findings so far."""

    shapes: dict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))  # family: shape: finding
    hanging: set[str] = field(default_factory=set)  # components
    quiet: set[str] = field(default_factory=set)  # groups that need no further example for now
    changes: dict[str, Change] = field(default_factory=dict)  # by finding, where another build was asked

    def learn(self, finding: Finding, version: str, *families: str) -> None:
        """From now on, failures of its family that hold its shape are taken to be this finding."""
        if finding.kind is Kind.HANG:
            self.hanging.add(finding.component)
        shape = finding.shape if bucket.needs_shape(finding.judgement) else ""
        for family in (*families, family_of(f"{finding.compiler} {version}", finding.judgement, finding.component)):
            self.shapes[family].setdefault(shape, finding.id)


def family_of(target: str, failure: Judgement, component: str) -> str:
    cause = failure.site if bucket.names_its_cause(failure) else component
    return bucket.short_hash(target, str(failure.kind), failure.symptom, cause)


def group_of(target: Target, case: Case, failure: Judgement, knowledge: Knowledge) -> tuple[str, str, str | None]:
    """The group, its family, and the finding that it is taken to be."""
    suspects = (
        [failure.component] if failure.component else [step.name for step in case.settings.steps] or [CONSTRUCTION]
    )
    name = f"{target.compiler.name} {target.version}"
    families = [family_of(name, failure, suspect) for suspect in suspects]
    shapes = {*bucket.traits_of(case.program), bucket.shape_of(case, target.compiler, failure.kind)}
    for family in reversed(families):
        for shape, finding in knowledge.shapes.get(family, {}).items():
            if not shape or shape in shapes:
                return bucket.short_hash(family, shape, finding), family, finding
    # In a sequence, a step that is known to be guilty is the likeliest suspect.
    family = next((family for family in reversed(families) if family in knowledge.shapes), families[-1])
    # With each shape learnt, what is left over is something else, and a fresh group.
    return bucket.short_hash(family, *sorted(knowledge.shapes.get(family, ()))), family, None
