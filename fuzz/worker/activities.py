"""The ways of making work for a compiler. A campaign shares each compiler's CPU time among them."""

from __future__ import annotations

import importlib
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING

from qfuzz import corpus
from qfuzz.generators.base import Generator, Request
from qfuzz.generators.registry import GENERATORS, nth_program
from qfuzz.program.form import Program
from qfuzz.program.wants import NO_WANTS
from qfuzz.targets.compiler import CONSTRUCTION, Subject

if TYPE_CHECKING:
    from qfuzz.worker.runner import FuzzJobRunner

# Each has a module of its name, and takes this part of the default campaign.
_BUILT_ON_GENERATORS = (
    ("metamorphic", "Follow-ups of generated programs, and compilations under changed settings", 0.15),
    ("differential", "One program through every target, and from compiler to compiler", 0.07),
)
AIMED, AIMED_IF_NARROWED = 0.1, 0.7  # the part of a generator's programs that are made for one subject


@dataclass(frozen=True)
class Activity:
    """`run` does the activity's work with this number. `--generator` chooses among activities by name."""

    name: str
    summary: str
    share: float
    run: Callable[[FuzzJobRunner, int], None]


def _seeds_for(runner: FuzzJobRunner) -> tuple[Program, ...]:
    """The campaign's own seeds, however few, weigh about as much as the shipped ones together."""
    own, shipped = runner.job.seeds, corpus.shipped()
    return (*shipped, *own * (len(shipped) // len(own) if own else 0))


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
    request = Request(runner.target.compiler.profile, _seeds_for(runner), subject.wants if subject else NO_WANTS)
    origin = f"{generator.name} #{number}" + (f" for {subject.name}" if subject else "")
    runner.examine(nth_program(generator, request, runner.settings.seed, number), origin)


def _run_module(name: str, runner: FuzzJobRunner, number: int) -> None:
    """The module is loaded late, since it needs the reference, and only workers run it."""
    importlib.import_module(f"qfuzz.worker.{name}").run(runner, number)


@cache
def activities() -> dict[str, Activity]:
    found = [
        Activity(name, generator.summary, generator.share, partial(_examine_generated, generator))
        for name, generator in GENERATORS.items()
    ]
    whole = sum(activity.share for activity in found) / (1 - sum(part for _, _, part in _BUILT_ON_GENERATORS))
    found += [
        Activity(name, text, part * whole, partial(_run_module, name)) for name, text, part in _BUILT_ON_GENERATORS
    ]
    return {activity.name: activity for activity in found}
