"""Compares programs on product states, keeping the state as a product of small entangled groups.

That stays small for a classical reversible program on basis states, although its compiled Toffoli gates pass through
superpositions, and for a small program that routing has moved across many idle wires. A bit is one more wire, to which
a measurement copies its qubit.
"""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from qfuzz.oracles.inputs import ONE_QUBIT_STATES
from qfuzz.oracles.limits import Budget, Undecided
from qfuzz.oracles.pair import Comparison
from qfuzz.oracles.plan import TapeGate
from qfuzz.oracles.wide.steps import Measure, Reset, Sides, Step, full_matrix
from qfuzz.program.gates import GATES, Matrix

BASIS_INPUTS = 64
AIMED_INPUTS = 16  # for each side
AIM_FROM = 3  # controls
SUPERPOSED_INPUTS = 8
SUPERPOSE_UP_TO = 12  # free qubits
WIDEST_GATE = 8
WIDEST_CHOSEN = 7  # targets of a gate whose matrix is held once for each input
SPLITS_BELOW = 1e-7
_COPY = GATES["cx"].matrix()


@dataclass(eq=False)
class _Group:
    """`state` has a row for each input, with the first wire most significant."""

    wires: list[int]
    state: Matrix

    def arranged(self, first: Sequence[int]) -> tuple[list[int], Matrix]:
        """The other wires, and the state by input, value of the `first` wires and value of the others."""
        others = [wire for wire in self.wires if wire not in first]
        axes = [1 + self.wires.index(wire) for wire in (*first, *others)]
        state = self.state.reshape([-1] + [2] * len(axes)).transpose(0, *axes)
        return others, state.reshape(-1, 1 << len(first), 1 << len(others))


class _State:
    def __init__(self, steps: list[Step], sides: Sides, labels: list[str], budget: Budget) -> None:
        self.budget, self.work, self.slack = budget, 0.0, 0.0
        self.inputs = len(labels)
        self.groups: dict[int, _Group] = {}
        self._waiting: dict[int, Matrix] = {}  # one-qubit gates, multiplied up until their wire is next needed
        for wire in range(sides.wires):
            self._prepare(wire, [label[wire] for label in labels])
        records = {bit: sides.wires + index for index, bit in enumerate(sides.bits)}
        for wire in records.values():
            self._prepare(wire, "0" * self.inputs)
        for step in steps:
            if isinstance(step, Reset):
                self._reset(step.wire)
            elif isinstance(step, TapeGate):
                self._add(step)
            elif isinstance(step, Measure) and step.outcome.bit in records:
                self._reset(records[step.outcome.bit])
                self._apply(_COPY, (step.wire, records[step.outcome.bit]))
            else:
                raise Undecided("it measures into a scratch bit")
        for wire in list(self._waiting):
            self._group_of(wire)

    def _prepare(self, wire: int, letters: Sequence[str]) -> None:
        self.groups[wire] = _Group([wire], np.array([ONE_QUBIT_STATES[letter] for letter in letters], np.complex128))

    def _reset(self, wire: int) -> None:
        if len(self._group_of(wire).wires) > 1:
            raise Undecided("it discards an entangled qubit or a random bit")
        self._prepare(wire, "0" * self.inputs)

    def _group_of(self, wire: int) -> _Group:
        group = self.groups[wire]
        if wire in self._waiting:
            matrix = self._waiting.pop(wire)
            if len(group.wires) == 1:
                group.state = group.state @ matrix.T
            else:
                others, state = group.arranged([wire])
                group.wires, group.state = [wire, *others], (matrix @ state).reshape(self.inputs, -1)
        return group

    def _add(self, gate: TapeGate) -> None:
        wires = gate.controls + gate.wires
        if len(wires) == 1:
            matrix = full_matrix(gate.entries, gate.values)
            self._waiting[wires[0]] = matrix @ self._waiting[wires[0]] if wires[0] in self._waiting else matrix
        elif 0 < len(gate.wires) <= WIDEST_CHOSEN and (chosen := self._chosen_inputs(gate)) is not None:
            matrix = full_matrix(gate.entries, ())
            self._apply(np.where(chosen[:, None, None], matrix, np.eye(len(matrix))), gate.wires)
        elif len(wires) <= WIDEST_GATE:
            self._apply(full_matrix(gate.entries, gate.values), wires)
        else:
            raise Undecided(f"it has a gate on more than {WIDEST_GATE} qubits in superposition")

    def _chosen_inputs(self, gate: TapeGate) -> np.ndarray | None:
        """The inputs on which the gate acts, where all of its controls are in basis states."""
        chosen = np.ones(self.inputs, dtype=bool)
        for wire, value in zip(gate.controls, gate.values, strict=True):
            present = abs(self._group_of(wire).state) > 1e-13
            if present.shape[1] > 2 or np.count_nonzero(present) > self.inputs:
                return None
            chosen &= present[:, value]
        return chosen

    def joined(self, wires: Sequence[int]) -> _Group:
        first, *others = dict.fromkeys(map(self._group_of, wires))
        for other in others:
            if first.state.size * other.state.shape[1] > self.budget.amplitudes // 8:
                raise Undecided("it entangles too many qubits")
            state = first.state[:, :, None] * other.state[:, None, :]
            first = _Group(first.wires + other.wires, state.reshape(self.inputs, -1))
        return first

    def _apply(self, matrix: Matrix, wires: Sequence[int]) -> None:
        others, state = self.joined(wires).arranged(wires)
        self.work += 30 * state.size + 30_000
        if self.work > min(4 * self.budget.work, self.budget.search):
            raise Undecided("it is too long")
        group = _Group([*wires, *others], (matrix @ state).reshape(self.inputs, -1))
        for wire in wires if len(wires) > 1 else ():
            if len(group.wires) > 1:
                group = self._without(group, wire)
        self.groups.update(dict.fromkeys(group.wires, group))
        is_large = group.state.size * len(self.groups) > self.budget.amplitudes
        if is_large and sum(held.state.size for held in set(self.groups.values())) > self.budget.amplitudes:
            raise Undecided("it entangles too many qubits")

    def _without(self, group: _Group, wire: int) -> _Group:
        """Splits the wire off, if it is entangled on no input."""
        others, state = group.arranged([wire])
        weights = np.einsum("iwo,iwo->iw", state, state.conj()).real
        rest = state[np.arange(self.inputs), weights.argmax(axis=1)] / np.sqrt(weights.max(axis=1))[:, None]
        own = np.einsum("iwo,io->iw", state, rest.conj())
        lost = state - own[:, :, None] * rest[:, None, :]
        if (error := np.vdot(lost, lost).real ** 0.5) > SPLITS_BELOW:
            return group
        self.slack += error
        self.groups[wire] = _Group([wire], own)
        return _Group(others, rest)


def _labels(sides: Sides) -> list[str]:
    """All zeros first. Dense inputs reach gates with many controls, and sparse ones those with many open controls."""
    rng = random.Random(0)
    if sides.free <= SUPERPOSE_UP_TO:
        drawn = [rng.choices("+-rl", k=sides.free) for _ in range(SUPERPOSED_INPUTS - 1)]
    else:
        chances = [1.0, *rng.choices((0.1, 0.3, 0.5, 0.5, 0.5, 0.7, 0.9), k=BASIS_INPUTS - 2)]
        drawn = [rng.choices("10", (chance, 1 - chance), k=sides.free) for chance in chances]
    return list(dict.fromkeys("".join(letters).ljust(sides.wires, "0") for letters in [[], *drawn, *_aimed(sides)]))


def _aimed(sides: Sides) -> Iterator[list[str]]:
    """Basis states that set off the gates with the most controls, first those that only one side has."""
    source, output = sides.source.steps, sides.output.steps
    for steps, others in ((source, set(output)), (output, set(source))):
        gates = [
            (at, step) for at, step in enumerate(steps) if isinstance(step, TapeGate) and step.controls[AIM_FROM - 1 :]
        ]
        gates.sort(key=lambda entry: (entry[1] in others, -len(entry[1].controls)))
        for (at, gate), filler in itertools.product(gates[: AIMED_INPUTS // 2], (0, 1)):
            values = [filler] * sides.wires
            for wire, value in zip(gate.controls, gate.values, strict=True):
                values[wire] = value
            for step in reversed(steps[:at]):
                if isinstance(step, TapeGate):
                    _undo(step, values)
            yield [str(value) for value in values[: sides.free]]


def _undo(gate: TapeGate, values: list[int]) -> None:
    """Steps back to the basis state from which the gate most likely made these values."""
    if all(values[wire] == value for wire, value in zip(gate.controls, gate.values, strict=True)):
        places = list(enumerate(reversed(gate.wires)))
        column = int(abs(full_matrix(gate.entries, ())[sum(values[wire] << place for place, wire in places)]).argmax())
        for place, wire in places:
            values[wire] = column >> place & 1


def _parts(states: Sequence[_State]) -> list[list[int]]:
    """The finest division of the wires that cuts no group of either side."""
    part_of = {wire: frozenset([wire]) for wire in states[0].groups}
    for group in dict.fromkeys(group for state in states for group in state.groups.values()):
        merged = frozenset().union(*(part_of[wire] for wire in group.wires))
        part_of.update(dict.fromkeys(merged, merged))
    return [sorted(part) for part in dict.fromkeys(part_of.values())]


def difference(sides: Sides, budget: Budget) -> Comparison:
    """The largest distance on the inputs tried, which is a bound only if there is no other. Raises `Undecided`."""
    if sides.source.has_logic or sides.output.has_logic:
        raise Undecided
    source, output = sides.source.steps, sides.output.steps
    if (len(source) + len(output) + 10 * (sides.wires + len(sides.bits))) * 20_000 > budget.search:
        raise Undecided("it is too long")
    labels = _labels(sides)
    states = [_State(steps, sides, labels, budget) for steps in (source, output)]
    squares, phases = np.zeros(len(labels)), np.zeros(len(labels))
    for part in _parts(states):
        records = [wire for wire in part if wire >= sides.wires]
        shape = len(labels), 1 << len(records), -1
        order = records + part[: len(part) - len(records)]
        expected, actual = (state.joined(part).arranged(order)[1].reshape(shape) for state in states)
        if not sides.keeps_state:
            expected, actual = (np.linalg.norm(side, axis=2, keepdims=True) for side in (expected, actual))
        turns = np.angle((expected.conj() * actual).sum(axis=2, keepdims=True))  # each result has a phase of its own
        squares += (abs(actual - np.exp(1j * turns) * expected) ** 2).sum(axis=(1, 2))
        phases += turns[:, 0, 0]
    distances = np.sqrt(np.minimum(squares, 2))
    if sides.is_unitary:
        distances = np.maximum(distances, abs(np.sin((phases - phases[0]) / 2)))
    worst = int(np.argmax(distances >= 0.99 * distances.max()))
    distance, slack = float(distances.max()), states[0].slack + states[1].slack
    bound = math.inf if sides.free else 2**0.5 * (distance + slack)
    return Comparison(distance, slack=slack, bound=bound, label=labels[worst])
