"""The ways of making work for a compiler. A campaign shares each compiler's CPU time among them."""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import TYPE_CHECKING

from qfuzz.generators.base import Generator
from qfuzz.generators.registry import GENERATORS
from qfuzz.program.form import Program
from qfuzz.program.wants import NO_WANTS
from qfuzz.targets.compiler import CONSTRUCTION, Subject
from qfuzz.worker import differential, metamorphic, morphq, qdiff
from qfuzz.worker.lineage import Lineage
from qfuzz.worker.sources import generated

if TYPE_CHECKING:
    from qfuzz.worker.runner import FuzzJobRunner

AIMED, AIMED_IF_NARROWED = 0.1, 0.7  # the part of a generator's programs that are made for one subject


@dataclass(frozen=True)
class Activity:
    """`run` does the activity's work with this number. `--generator` chooses among activities by name."""

    name: str
    summary: str
    share: float
    run: Callable[[FuzzJobRunner, int], None]
    transforms: bool = False  # it heeds `--transform`
    first_job: int = 5  # programs; also the size of every job where time may play no part


# Each takes this part of the default campaign.
_BUILT_ON_GENERATORS = (
    Activity(
        "metamorphic",
        "Follow-ups of generated programs, and compilations under changed settings",
        0.15,
        metamorphic.run,
        transforms=True,
        first_job=2,
    ),
    Activity("differential", "One program through every target, and from compiler to compiler", 0.07, differential.run),
    Activity("morphq", "MorphQ's programs, each with one follow-up", 0, morphq.run, transforms=True),
    Activity(
        "qdiff", "QDiff's loop, which mutates the most divergent variant", 0, qdiff.run, transforms=True, first_job=1
    ),
)


def _aimed_at(runner: FuzzJobRunner, number: int) -> Subject | None:
    """In a whole campaign the choosy subjects are equally likely, since the rarest work has the smallest share."""
    paces, subjects = runner.job.paces[runner.job.request], runner.target.compiler.subjects
    rng, is_narrowed = (
        random.Random(f"{runner.job.activity} {runner.settings.seed} {number}"),
        CONSTRUCTION not in paces,
    )
    if rng.random() >= (AIMED_IF_NARROWED if is_narrowed else AIMED):
        return None
    choosy = {name: subjects[name] for name in paces if name in subjects and subjects[name].wants}
    if is_narrowed:
        return choosy.get(rng.choices(list(paces), [pace.share for pace in paces.values()])[0])
    return rng.choice(list(choosy.values())) if choosy else None


def _examine_generated(generator: Generator, runner: FuzzJobRunner, number: int) -> None:
    subject = _aimed_at(runner, number) if generator.aims else None
    origin = f"{generator.name} #{number}{{}}" + (f" for {subject.name}" if subject else "")
    wants, profile = subject.wants if subject else NO_WANTS, runner.target.compiler.profile
    made = generated(runner, generator, profile, wants, runner.settings.seed, number, origin)
    with runner.following(made):
        runner.examine(made.program, made.origin)


def examine_given(runner: FuzzJobRunner, program: Program, origin: str) -> None:
    if runner.settings.scope.transforms:
        metamorphic.follow(runner, Lineage(program, origin), runner.rng)
    else:
        runner.examine(program, origin)


@cache
def activities() -> dict[str, Activity]:
    found = [
        Activity(name, generator.summary, generator.share, partial(_examine_generated, generator))
        for name, generator in GENERATORS.items()
    ]
    whole = sum(activity.share for activity in found) / (1 - sum(activity.share for activity in _BUILT_ON_GENERATORS))
    found += [replace(activity, share=activity.share * whole) for activity in _BUILT_ON_GENERATORS]
    return {activity.name: activity for activity in found}
