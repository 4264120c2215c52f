"""Refutes by light cones: a Pauli observable is carried back through both sides, as a sum of Pauli strings.

If the two sums differ, so do the sides, however many faults there are. Agreement proves nothing.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from qfuzz.oracles.limits import Budget, Undecided
from qfuzz.oracles.pair import Comparison, Goal
from qfuzz.oracles.wide import cone_kernel
from qfuzz.oracles.wide.blocks import Blocks
from qfuzz.oracles.wide.cone_kernel import PER_WORD
from qfuzz.oracles.wide.deferred import Observable, X, Y, Z, deferred, spelt, visible_letters
from qfuzz.oracles.wide.paulis import transfers_of
from qfuzz.oracles.wide.peeling import SHARE, peeled
from qfuzz.oracles.wide.relation import Allotment
from qfuzz.oracles.wide.steps import Measure, Sides

WIDEST_BLOCK = 3
MOST_TERMS = (60, 2000, 60_000)  # every observable is tried with each in turn, so the small cones come first
_EIGENSTATES = {X: "+-", Y: "rl", Z: "01"}


class PauliSum(NamedTuple):
    """Has a row of letters for each string. It is within `slack` of the true operator."""

    letters: np.ndarray
    weights: np.ndarray
    slack: float


class Cones:
    def __init__(self, blocks: Blocks, work: Allotment) -> None:
        self._blocks, self._work = blocks, work
        work.left -= 200 * int((16 ** blocks.widths[blocks.widths <= WIDEST_BLOCK]).sum())
        if work.left < 0:
            raise Undecided("it is too long for light cones")
        parts, self._starts = [np.empty(0)], np.full(len(blocks), -1)
        for width in range(1, WIDEST_BLOCK + 1):
            rows, matrices = blocks.matrices(width)
            self._starts[rows] = sum(map(len, parts)) + 16**width * np.arange(len(rows))
            parts.append(transfers_of(matrices).ravel())
        self._transfers = np.concatenate(parts)

    def pulled_back(self, observable: Observable, most: int) -> PauliSum | None:
        """None if that takes more than `most` strings."""
        blocks, count = self._blocks, len(self._blocks.ends)
        start = np.zeros((1, count // PER_WORD + 1), np.int64)
        for qubit, letter in observable:
            word, place = divmod(int(blocks.ends[qubit]), PER_WORD)
            start[0, word] |= letter << 2 * place
        strings, weights, dropped, work = cone_kernel.pull_back(
            start, np.ones(1), blocks.wires, blocks.widths, self._starts, self._transfers, most
        )
        self._work.left -= 20_000 + work * (1 + start.size / 8)
        if dropped == math.inf:
            return None
        self._work.left -= 100_000 + 20 * count * len(weights)
        words, places = np.divmod(np.arange(count), PER_WORD)
        return PauliSum((strings[:, words] >> 2 * places & 3).astype(np.uint8), weights, dropped + 2 * blocks.error)


def _change(expected: PauliSum, actual: PauliSum, free: np.ndarray) -> PauliSum:
    """Their difference on the `free` wires, where all others hold |0>."""
    letters, weights = [], []
    for side, sign in ((expected, -1), (actual, 1)):
        others = np.delete(side.letters, free, axis=1)
        survives = ((others == 0) | (others == Z)).all(axis=1)
        letters.append(np.pad(side.letters[survives][:, free], ((0, 0), (0, 1))))  # so that no row is empty
        weights.append(sign * side.weights[survives])
    rows = np.ascontiguousarray(np.concatenate(letters))
    _, firsts, numbers = np.unique(rows.view(f"V{rows.shape[1]}").ravel(), return_index=True, return_inverse=True)
    return PauliSum(rows[firsts, :-1], np.bincount(numbers, np.concatenate(weights)), expected.slack + actual.slack)


def _changes(
    source: Blocks, output: Blocks, observables: Iterable[Observable], free: np.ndarray, work: Allotment
) -> Iterator[tuple[Observable, PauliSum]]:
    first, second, left = Cones(source, work), Cones(output, work), list(observables)
    for most in MOST_TERMS:
        tried, left = left, []
        for observable in tried:
            if work.left < 0:
                return
            # A fault may spread the output's cone further, and it is then worth following.
            expected = first.pulled_back(observable, most)
            if expected is None or (actual := second.pulled_back(observable, 4 * most)) is None:
                left.append(observable)
            elif np.linalg.norm((change := _change(expected, actual, free)).weights) > change.slack:
                yield observable, change


def _telling_state(change: PauliSum) -> tuple[str, float]:
    """A product state on which the change has a large expectation, and that expectation's size.

    The heaviest string sets the bases. Each sign is then chosen so that the mean over the signs left does not fall.
    """
    bases = change.letters[abs(change.weights).argmax()]
    bases = np.where(bases == 0, Z, bases)
    fits = ((change.letters == 0) | (change.letters == bases)).all(axis=1)
    is_used, states = change.letters[fits] != 0, []
    for direction in (1, -1):
        weights, signs = direction * change.weights[fits], np.zeros(len(bases), int)
        lasts = (is_used * np.arange(1, len(bases) + 1)).max(axis=1, initial=0) - 1
        for wire in np.unique(lasts[lasts >= 0]):
            if weights[lasts == wire].sum() < 0:
                signs[wire], weights = 1, np.where(is_used[:, wire], -weights, weights)
        label = "".join(_EIGENSTATES[basis][sign] for basis, sign in zip(bases.tolist(), signs.tolist(), strict=True))
        states.append((label, abs(float(weights.sum()))))
    return max(states, key=lambda state: state[1])


def _observables(sides: Sides) -> list[Observable]:
    """Single letters, those near the suspected place first; then pairs of bits, since symmetry may hide the rest."""
    known = peeled(sides)
    wire_of = {step.outcome: step.wire for step in sides.source.steps if isinstance(step, Measure)}
    bit_on = {
        wire: qubit
        for qubit, result in enumerate(sides.source.results, sides.wires)
        for outcome, wire in ((outcome, wire_of.get(outcome)) for outcome in result)  # type: ignore[arg-type]
        if wire is not None
    }
    near = {qubit for wire in (known.place.qubits if known.place else ()) for qubit in (wire, bit_on.get(wire))}
    singles = sorted(visible_letters(sides), key=lambda single: single[0] not in near)
    joined = np.argsort(known.source.ends)[known.source.wires[known.source.widths == 2, :2]][::-1].tolist()
    pairs = {(bit_on[one], bit_on[other]): None for one, other in joined if {one, other} <= bit_on.keys()}
    return [*((single,) for single in singles), *(((one, Z), (other, Z)) for one, other in pairs if one != other)]


def with_witness(sides: Sides, budget: Budget, goal: Goal) -> Comparison:
    """Follows the whole of both sides, from observables and to inputs that the contract covers. Raises `Undecided`."""
    best, work = Comparison(0.0), Allotment(SHARE * budget.search)
    for observable, change in _changes(*deferred(sides), _observables(sides), np.arange(sides.free), work):
        label, size = _telling_state(change)
        if (size - change.slack) / 2 > best.distance - best.slack:
            label, letters = label.ljust(sides.wires, "0"), spelt(observable, sides)
            best = Comparison(size / 2, slack=change.slack / 2, label=label, observable=letters, may_be_more=True)
        if best.exceeds(goal.sought):
            break
    if not best.exceeds(goal.tolerance):
        raise Undecided
    return best


def difference(sides: Sides, budget: Budget, goal: Goal) -> Comparison:
    """Tries what peeling has left, whose cones are smaller, before the whole. Raises `Undecided`."""
    remainder = peeled(sides).remainder
    if remainder and remainder.refutes and remainder.is_unitary:
        observables = [(single,) for single in visible_letters(sides) if single[0] < sides.wires]
        ends = [(remainder.source, remainder.output, np.flatnonzero(~remainder.spare))]
        if not remainder.uses_spares:  # then the inverses are as far apart, and their cones start at the other end
            ends.append((remainder.source.inverse(), remainder.output.inverse(), np.arange(sides.wires)))
        for source, output, free in ends:
            for _, change in _changes(source, output, observables, free, Allotment(SHARE * budget.search / 3)):
                # The root mean square of the eigenvalues is at most the largest.
                found = Comparison(float(np.linalg.norm(change.weights)) / 2, slack=change.slack / 2, may_be_more=True)
                if found.exceeds(goal.sought):
                    return found
    return with_witness(sides, budget, goal)
