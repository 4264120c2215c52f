"""The ways of making work for a compiler. A campaign shares each compiler's CPU time among them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING

from qfuzz import corpus
from qfuzz.generators.base import Generator, Request
from qfuzz.generators.registry import GENERATORS, nth_program

if TYPE_CHECKING:
    from qfuzz.campaign.shift import Shift


@dataclass(frozen=True)
class Activity:
    """`run` does the activity's work with this number. `--generator` chooses among activities by name."""

    name: str
    summary: str
    share: float
    run: Callable[[Shift, int], None]


def _examine_generated(generator: Generator, shift: Shift, number: int) -> None:
    request = Request(shift.target.compiler.profile, (*corpus.shipped(), *shift.job.seeds))
    shift.examine(nth_program(generator, request, shift.terms.seed, number), f"{generator.name} #{number}")


@cache
def activities() -> dict[str, Activity]:
    return {
        name: Activity(name, generator.summary, generator.share, partial(_examine_generated, generator))
        for name, generator in GENERATORS.items()
    }
