"""The ways of making work for a compiler. A campaign shares each compiler's CPU time among them."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING

from qfuzz import corpus
from qfuzz.generators.base import Generator, Request
from qfuzz.generators.registry import GENERATORS, nth_program
from qfuzz.program.form import Program

if TYPE_CHECKING:
    from qfuzz.worker.runner import FuzzJobRunner

# Each has a module of its name, and takes this part of the default campaign.
_BUILT_ON_GENERATORS = (
    ("metamorphic", "Follow-ups of generated programs, and compilations under changed settings", 0.15),
    ("differential", "One program through every target, and from compiler to compiler", 0.07),
)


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


def _examine_generated(generator: Generator, runner: FuzzJobRunner, number: int) -> None:
    request = Request(runner.target.compiler.profile, _seeds_for(runner))
    runner.examine(nth_program(generator, request, runner.settings.seed, number), f"{generator.name} #{number}")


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
