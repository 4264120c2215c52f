"""Sorts raw failures into groups that are probably one bug, cheaply, so that only a few of each are triaged.

A family is what a failure shows before reduction. Within a family, the failures that have the trigger of a finding
already made form that finding's group, and the rest form one of their own. So a loud bug does not hide its neighbours.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from qfuzz.crashes import bucket
from qfuzz.crashes.finding import Change, Finding
from qfuzz.crashes.trigger.evidence import Recurs, survivor
from qfuzz.crashes.trigger.needs import Trigger
from qfuzz.oracles.verdict import Judgement, Kind
from qfuzz.targets.compiler import CONSTRUCTION
from qfuzz.targets.settings import Case
from qfuzz.targets.target import Target


class Form(NamedTuple):
    """What tells a finding's failures from the others of its family. With no trigger, the `shape` has to do."""

    trigger: Trigger | None
    shape: str


@dataclass
class Knowledge:
    """What workers are told of the findings so far."""

    forms: dict[str, dict[str, Form]] = field(default_factory=lambda: defaultdict(dict))  # family: finding: form
    by_shape: set[str] = field(default_factory=set)  # findings whose shape is accepted, with their trigger or without
    hanging: set[str] = field(default_factory=set)  # components
    quiet: set[str] = field(default_factory=set)  # groups that need no further example for now
    changes: dict[str, Change] = field(default_factory=dict)  # by finding, where another build was asked

    def learn(self, finding: Finding, version: str, *families: str) -> None:
        """From now on, failures of its family that have its trigger are taken to be this finding."""
        if finding.kind is Kind.HANG:
            self.hanging.add(finding.component)
        form = Form(finding.trigger, finding.shape if bucket.needs_shape(finding.judgement) else "")
        for family in (*families, family_of(f"{finding.compiler} {version}", finding.judgement, finding.component)):
            if finding.id not in self.forms[family] or not self.forms[family][finding.id].trigger:
                self.forms[family][finding.id] = form


class Grouped(NamedTuple):
    """`case` is the failing one, or one made from it that still fails without the triggers that it had."""

    group: str
    family: str
    case: Case
    finding: str | None = None  # what it is taken to be
    trigger: Trigger | None = None


def family_of(target: str, failure: Judgement, component: str) -> str:
    cause = failure.site if bucket.names_its_cause(failure) else component
    return bucket.short_hash(target, str(failure.kind), failure.symptom, cause)


def group_of(
    target: Target, case: Case, failure: Judgement, knowledge: Knowledge, recurs: Recurs | None = None
) -> Grouped:
    """With `recurs`, it is not enough to have a trigger: the failure must stop without it."""
    suspects = (
        [failure.component] if failure.component else [step.name for step in case.settings.steps] or [CONSTRUCTION]
    )
    name = f"{target.compiler.name} {target.version}"
    families = [family_of(name, failure, suspect) for suspect in suspects]
    shapes = {"", *bucket.traits_of(case.program), bucket.shape_of(case, target.compiler, failure.kind)}
    for family in reversed(families):
        for finding, (trigger, shape) in knowledge.forms.get(family, {}).items():
            if not trigger or not bucket.needs_trigger(failure):
                fits = shape in shapes
            elif (fits := trigger.present(case)) and recurs and (rest := survivor(trigger, case, recurs)):
                case, fits = rest, False
            if fits:
                return Grouped(bucket.short_hash(family, shape, finding), family, case, finding, trigger)
    for family in reversed(families):
        for finding, (_, shape) in knowledge.forms.get(family, {}).items():
            if finding in knowledge.by_shape and shape in shapes:
                return Grouped(bucket.short_hash(family, shape, finding, "without its trigger"), family, case, finding)
    # In a sequence, a step that is known to be guilty is the likeliest suspect.
    family = next((family for family in reversed(families) if family in knowledge.forms), families[-1])
    # With each form learnt, what is left over is something else, and a fresh group.
    return Grouped(bucket.short_hash(family, *sorted(knowledge.forms.get(family, ()))), family, case)
