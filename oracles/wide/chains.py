"""Runs the sides on product states, as matrix product states.

That refutes where they entangle little, whatever their depth. It proves where the all-zero input alone counts.
"""

from __future__ import annotations

import cmath
import contextlib
import math
import random
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from qfuzz.oracles.limits import Budget, Undecided
from qfuzz.oracles.pair import Comparison, Goal
from qfuzz.oracles.wide.chain_state import ENTANGLED, ChainState
from qfuzz.oracles.wide.deferred import deferred, spelt, visible_letters
from qfuzz.oracles.wide.paulis import paulis_on
from qfuzz.oracles.wide.peeling import SHARE, from_the_end, peeled
from qfuzz.oracles.wide.relation import Allotment
from qfuzz.oracles.wide.remainder import STRETCH, Remainder, remainder_of
from qfuzz.oracles.wide.steps import Sides

ALPHABETS = ("01", "0", "01", "01+-rl", "01", "1")  # of the inputs, in the order in which they are tried


def _labels(is_free: np.ndarray) -> list[str]:
    rng = random.Random(0)
    drawn = ("".join(rng.choice(letters) if free else "0" for free in is_free.tolist()) for letters in ALPHABETS)
    return list(dict.fromkeys(drawn))


def _cut(goal: Goal) -> float:
    return min(1e-7, max(1e-13, goal.tolerance * 1e-5))


def _largest(trials: Iterator[Callable[[Allotment], Comparison]], budget: Budget, goal: Goal) -> Comparison:
    """Gives up after two inputs that entangle too much."""
    best, work, failures = Comparison(0.0), Allotment(SHARE * budget.search / 2), 0
    for trial in trials:
        try:
            best = max(best, trial(work), key=lambda found: found.distance - found.slack)
        except Undecided:
            failures += 1
        if best.exceeds(goal.sought) or failures == 2:
            break
    if not best.exceeds(goal.tolerance):
        raise Undecided(*[ENTANGLED] * bool(failures))
    return best._replace(may_be_more=True)


def _of_remainder(remainder: Remainder, budget: Budget, goal: Goal) -> Comparison:
    """The inverse of the source and then the output should give each input back."""
    overlaps: list[tuple[complex, float]] = []

    def echo(label: str, work: Allotment) -> Comparison:
        state = ChainState(remainder.miter, label, _cut(goal), work)
        if not remainder.is_unitary:
            flips = state.densities()[
                range(len(label)), [1 - int(bit) for bit in label], [1 - int(bit) for bit in label]
            ]
            size = float(flips.real[remainder.measured | remainder.kept].max(initial=0)) ** 0.5
            # A bit that flips with the amplitude a changes its mean by 2a on some input, if every input is allowed.
            return (
                Comparison(size**2, slack=2 * state.error)
                if remainder.uses_spares
                else Comparison(size, slack=state.error)
            )
        overlap, rest = state.against(label)
        overlaps.append((overlap, state.error))
        spread, error = max((abs(overlap - other) / 2, error) for other, error in overlaps)
        return Comparison(max(math.hypot(rest, 1 - abs(overlap)), spread), slack=max(state.error, error))

    labels = [label for label in _labels(~remainder.spare) if remainder.is_unitary or not label.strip("01")]
    return _largest((partial(echo, label) for label in labels), budget, goal)


def with_witness(sides: Sides, budget: Budget, goal: Goal) -> Comparison:
    """Compares the means of one-qubit observables on the whole sides. Raises `Undecided`."""
    both, visible = deferred(sides), list(visible_letters(sides))
    if not visible:
        raise Undecided
    qubits, letters = np.array(visible).T

    def compare_on(label: str, work: Allotment) -> Comparison:
        states = [ChainState(blocks, label, _cut(goal), work) for blocks in both]
        expected, actual = (
            np.einsum("oij,oji->o", one.densities()[qubits], paulis_on(1)[letters]).real for one in states
        )
        worst = int(abs(actual - expected).argmax())
        size, slack = abs(float(actual[worst] - expected[worst])) / 2, sum(state.error for state in states)
        return Comparison(size, slack=slack, label=label, observable=spelt((visible[worst],), sides))

    return _largest(
        (partial(compare_on, label) for label in _labels(np.arange(sides.wires) < sides.free)), budget, goal
    )


def _from_zero(sides: Sides, budget: Budget, goal: Goal) -> Comparison:
    """The distance between the states that the gates make, which last measurements cannot increase by much."""
    known = peeled(sides)
    if sides.source.results != sides.output.results:
        raise Undecided
    whole = remainder_of(*known.aligned(), sides, known.spare, refutes=False)
    source, output = from_the_end(sides, budget, whole.source, whole.output)
    state = ChainState(output.then(source.inverse()).fused(), "", _cut(goal) / 100, Allotment(SHARE * budget.search))
    overlap, rest = state.against("")
    distance = math.hypot(rest, 1 - abs(overlap))
    if not sides.is_unitary:
        return Comparison(0.0, slack=STRETCH * (distance + state.error), bound=STRETCH * (distance + state.error))
    phase = math.copysign(max(0.0, abs(cmath.phase(overlap)) - 2 * state.error), cmath.phase(overlap))
    return Comparison(distance, phase, state.error, distance + state.error)


def difference(sides: Sides, budget: Budget, goal: Goal) -> Comparison:
    """Works on what peeling leaves. Raises `Undecided`."""
    remainder = peeled(sides).remainder
    with contextlib.suppress(Undecided):
        if not sides.free:
            found = _from_zero(sides, budget, goal)
            if found.bound <= goal.tolerance or found.exceeds(goal.tolerance):
                return found
    if remainder and remainder.refutes:
        return _of_remainder(remainder, budget, goal)
    raise Undecided
