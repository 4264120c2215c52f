"""Peels what two sides share off both of their ends, and compares what is left.

Multiplying both sides by the same unitary keeps their distance. So the distance of the remainder, give or take the
summed error of the steps, is that of the whole. docs/wide.md has the argument in full.
"""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from qfuzz.oracles.limits import Budget, Undecided
from qfuzz.oracles.pair import Comparison, Goal, Place
from qfuzz.oracles.wide.block_kernel import EXACT
from qfuzz.oracles.wide.blocks import WIDEST_BLOCK, Blocks, of_steps
from qfuzz.oracles.wide.marks import Marks
from qfuzz.oracles.wide.parities import Outcome
from qfuzz.oracles.wide.relation import FAR, NEAR, Allotment, Reach, Relation
from qfuzz.oracles.wide.remainder import DIFFERENT_STRUCTURE, Remainder, last_measurements, remainder_of, with_free_ends
from qfuzz.oracles.wide.steps import Reset, Side, Sides, Step, wires_of

LOOSE = 1e-3  # the largest error of one step; Qiskit's synthesis allows itself a quarter of that
USEFUL_BOUND = 0.05
SHARE = 0.2  # of the budget for searching
STAGES: tuple[tuple[tuple[Reach, ...], int], ...] = (((), 4), ((NEAR,), 6), ((NEAR, FAR), WIDEST_BLOCK))
TOO_LARGE = "what differs in form is too large to compare"


@dataclass
class Peeled:
    """What peeling found out about a pair, for the methods that come after it."""

    source: Blocks
    output: Blocks
    spare: np.ndarray  # the wires that start in |0>, and that the source at most swaps around
    remainder: Remainder | None = None
    place: Place | None = None

    def aligned(self) -> tuple[Blocks, Blocks]:
        """The sides, each followed by the permutation that leaves the source none."""
        qubit_on = np.argsort(self.source.ends)
        source, output = (replace(side, ends=side.ends[qubit_on]) for side in (self.source, self.output))
        return source, output


_PEELED: WeakKeyDictionary[Sides, Peeled] = WeakKeyDictionary()


def peeled(sides: Sides) -> Peeled:
    """Raises `Undecided`."""
    if sides not in _PEELED:
        source, output = (_blocks_of(side, sides) for side in (sides.source, sides.output))
        spare = np.arange(sides.wires) >= sides.free
        spare[source.wires[source.wires >= 0]] = False
        _PEELED[sides] = Peeled(source, output, spare)
    return _PEELED[sides]


def _blocks_of(side: Side, sides: Sides) -> Blocks:
    steps = enumerate(side.steps) if side.is_unitary else _without_idle_resets(side.steps, sides)
    blocks = of_steps(steps, sides.wires)
    return replace(blocks, phase=blocks.phase * side.phase)


def _without_idle_resets(steps: list[Step], sides: Sides) -> Iterator[tuple[int, Step]]:
    zeroed = set(range(sides.free, sides.wires))
    for origin, step in enumerate(steps):
        if not isinstance(step, Reset):
            if zeroed:
                zeroed.difference_update(wires_of(step))
            yield origin, step
        elif step.wire not in zeroed:
            zeroed.add(step.wire)
            yield origin, step


def difference(sides: Sides, budget: Budget, goal: Goal) -> Comparison:
    """Raises `Undecided`."""
    if sides.source.results != sides.output.results:
        raise Undecided(DIFFERENT_STRUCTURE)
    work = Allotment(SHARE * budget.search)
    found = _Peeling(sides, LOOSE, work).compare(goal)
    if found.bound > goal.tolerance and not found.exceeds(goal.tolerance) and found.slack > goal.tolerance / 2:
        # The steps' errors hide the answer, and one of them may be the very fault.
        with contextlib.suppress(Undecided):
            strict = _Peeling(sides, max(EXACT, min(LOOSE, goal.tolerance) / 100), work).compare(goal)
            found = strict if strict.exceeds(goal.tolerance) or strict.bound < found.bound else found
    if found.bound > USEFUL_BOUND and not found.exceeds(goal.tolerance):
        raise Undecided(TOO_LARGE)
    return found


def locate(sides: Sides, budget: Budget, goal: Goal) -> Place | None:
    with contextlib.suppress(Undecided):
        return difference(sides, budget, goal).place
    return peeled(sides).place


def from_the_end(sides: Sides, budget: Budget, source: Blocks, output: Blocks) -> tuple[Blocks, Blocks]:
    """Peels only the ends of unitary sides, which keeps their distance on each input."""
    return _Peeling(sides, 100 * EXACT, Allotment(SHARE * budget.search)).backwards(source, output, (NEAR,))


class _Peeling:
    def __init__(self, sides: Sides, limit: float, work: Allotment) -> None:
        self._sides, self._known, self._limit, self._work = sides, peeled(sides), limit, work
        self._measured: set[Outcome] = set()
        self._stuck = np.full(sides.wires, -1)

    def compare(self, goal: Goal) -> Comparison:
        sides, known = self._sides, self._known
        source, output = known.aligned()
        refutes = bool(known.spare[sides.free :].all()) and (sides.is_unitary or self._measures_last(known))
        found: Comparison | None = None
        for reaches, widest in STAGES:
            source, output = self._forwards(source, output, reaches)
            if sides.is_unitary and len(source) + len(output) and not (source.has_marks or output.has_marks):
                source, output = self.backwards(source, output, reaches)
            known.place = self._place(range(sides.wires)) if len(source) else None
            try:
                known.remainder = remainder = remainder_of(source, output, sides, known.spare, refutes)
            except Undecided:
                continue
            least, most, phase, wires = remainder.bounds(widest, self._work)
            slack, place = remainder.slack, self._place(wires) if wires else known.place
            latest = Comparison(least, None, slack, most + slack, place=place, may_be_more=most > 2 * least)
            if sides.is_unitary and most < math.inf:
                # Only what the phase exceeds its uncertainty by is reported.
                latest = latest._replace(phase=math.copysign(max(0.0, abs(phase) - 2 * (most + slack)), phase))
            if latest.bound <= goal.tolerance or latest.exceeds(goal.sought):
                return latest
            found = found if found and found.exceeds(goal.tolerance) and found.distance > least else latest
        if found is None:
            raise Undecided(DIFFERENT_STRUCTURE)
        return found

    def _bound_of(self, bodies: Sides) -> float:
        with contextlib.suppress(Undecided):
            if bodies.source.results == bodies.output.results:
                return _Peeling(bodies, self._limit, self._work).compare(Goal(self._limit)).bound
        return math.inf

    def _measures_last(self, known: Peeled) -> bool:
        """Whether each side is gates, and then measurements that all show in the result."""
        sides = self._sides
        shown = {outcome for result in sides.source.results if len(result) == 1 for outcome in result}
        lasts = last_measurements(known.source, sides.source), last_measurements(known.output, sides.output)
        return all(last is not None and last.keys() <= shown for last in lasts)

    def _forwards(self, source: Blocks, output: Blocks, reaches: Sequence[Reach]) -> tuple[Blocks, Blocks]:
        relation = Relation(source, output, self._known.spare, self._limit, self._work)
        marks = (
            Marks(relation, self._sides, self._measured, self._bound_of)
            if source.has_marks or output.has_marks
            else None
        )
        relation.advance()
        while (marks and marks.take_due()) or relation.search(reaches):
            relation.advance()
        self._stuck = np.where((stuck := relation.stuck_at()) >= 0, stuck, self._stuck)
        return self._with_spares_in_place(*relation.remainder())

    def backwards(self, source: Blocks, output: Blocks, reaches: Sequence[Reach]) -> tuple[Blocks, Blocks]:
        relation = Relation(
            source.inverse(), output.inverse(), np.zeros(len(source.ends), bool), self._limit, self._work
        )
        relation.advance()
        while relation.search(reaches):
            relation.advance()
        source, output = relation.remainder()
        return self._with_spares_in_place(source.inverse(), output.inverse())

    def _with_spares_in_place(self, source: Blocks, output: Blocks) -> tuple[Blocks, Blocks]:
        """They all have to end in |0>, so it does not matter which ends where."""
        spare = self._known.spare
        return source, with_free_ends(output, spare, source.ends) if spare.any() else output

    def _place(self, wires: Sequence[int]) -> Place:
        """Of the first step at which these wires were stuck."""
        origins = self._stuck[list(wires)]
        if (origins < 0).all():
            return Place(tuple(np.argsort(self._known.source.ends)[list(wires)].tolist()), None)
        origin = int(origins[origins >= 0].min())
        return Place(wires_of(self._sides.source.steps[origin]), origin)
