"""Takes a relation past the steps that are no blocks: measurements, resets, classical control and very wide gates.

Each is consumed on both sides at once, in an order that both could run in. So errors add up as they do for gates.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from functools import reduce

import numpy as np

from qfuzz.oracles.plan import TapeGate
from qfuzz.oracles.wide import block_kernel
from qfuzz.oracles.wide.parities import Outcome, Parity
from qfuzz.oracles.wide.relation import Relation
from qfuzz.oracles.wide.steps import (
    Conditional,
    Measure,
    Nested,
    Reset,
    Sides,
    Step,
    full_matrix,
    outcomes_read,
    renamed,
)

WIDEST_BODY = 6  # wires that gates under one condition connect
ROUNDS = 10_000  # for which the error of a loop's body is counted
SOURCE, OUTPUT = 0, 1


class Marks:
    """Wires are the source's throughout. `measured` holds the outcomes that were passed, and grows.

    `bound_of` compares two nested bodies.
    """

    def __init__(
        self, relation: Relation, sides: Sides, measured: set[Outcome], bound_of: Callable[[Sides], float]
    ) -> None:
        self._bound_of = bound_of
        self._relation, self._measured = relation, measured
        self._blocks, self._steps = (relation.source, relation.output), (sides.source.steps, sides.output.steps)
        self._rows: dict[tuple[int, int], list[int]] = defaultdict(list)
        for side, blocks in enumerate(self._blocks):
            for row in np.flatnonzero(blocks.starts < 0).tolist():
                self._rows[side, int(blocks.origins[row])].append(row)
        self._unlike: set[int] = set()  # nested steps of the source, by their id
        self._is_mark = [np.append(blocks.starts < 0, False) for blocks in self._blocks]

    def take_due(self) -> bool:
        """Whether any could be taken."""
        relation, output_of = self._relation, self._relation.singles.output_of
        source, output = (marks[cursor.front] for marks, cursor in zip(self._is_mark, relation.cursors, strict=True))
        wires = np.flatnonzero((source | output[output_of]) & (output_of >= 0)).tolist()
        relation.work.left -= 100_000 + 60_000 * len(wires) + 100 * len(output_of)
        return relation.work.left > 0 and sum(map(self._take, wires)) > 0

    def _due(self, side: int, wire: int) -> tuple[Step | None, list[int]]:
        """The marked step at this wire's front, with its wires, if it is at the front of all and they are single."""
        blocks, front, singles = self._blocks[side], self._relation.cursors[side].front, self._relation.singles
        row = front[singles.output_of[wire] if side else wire]
        if not self._is_mark[side][row]:
            return None, []
        rows = self._rows[side, int(blocks.origins[row])]
        own = blocks.wires[rows, 0].tolist()
        others = [int((singles.source_of if side else singles.output_of)[one]) for one in own]
        if -1 in others or front[own].tolist() != rows:
            return None, []
        return self._steps[side][blocks.origins[row]], others if side else own

    def _pass(self, side: int, wires: list[int]) -> None:
        cursor = self._relation.cursors[side]
        for wire in self._relation.singles.output_of[wires] if side else wires:
            cursor.front[wire] = cursor.links[cursor.front[wire], 0]

    def _turn(self, wire: int) -> np.ndarray:
        return self._relation.singles.turns[self._relation.singles.output_of[wire]]

    def _accepts(self, error: float) -> bool:
        if is_small := error <= self._relation.limit:
            self._relation.error += error
        return is_small

    def _take(self, wire: int) -> bool:
        (first, wires), (second, others) = self._due(SOURCE, wire), self._due(OUTPUT, wire)
        turn = self._turn(wire)
        match first, second:
            case (Conditional() as step, _) | (_, Conditional() as step):
                return self._can_run(step) and self._take_bodies(wire, step.condition)
            case Nested() as nested, Nested() as other if nested.head == other.head and self._can_run(nested):
                if id(nested) in self._unlike or not self._accepts(self._nested_error(nested, wires, other, others)):
                    self._unlike.add(id(nested))
                    return False
                self._measured.update(nested.outcomes)
            case Measure(outcome=outcome), Measure() as other if outcome == other.outcome:
                if not self._accepts(2**0.5 * abs(turn[1])):  # a diagonal gate only gives each outcome a phase
                    return False
                self._measured.add(outcome)
                turn[:] = 1, 0, 0, 1
            case Reset(), Reset():
                turn[:] = 1, 0, 0, 1
            case None, Reset() if self._relation.singles.spare[wire]:
                turn[:] = 1, 0, 0, 0
            case TapeGate() as gate, TapeGate() as other:
                if _form(gate, wires) != _form(other, others) or not self._accepts(
                    self._commutator(wires, len(gate.controls))
                ):
                    return False
            case _:
                return False
        self._pass(SOURCE, wires)
        self._pass(OUTPUT, others)
        return True

    def _can_run(self, step: Step) -> bool:
        return all(outcome.earlier < 0 or outcome in self._measured for outcome in outcomes_read(step))

    def _nested_error(self, nested: Nested, wires: list[int], other: Nested, others: list[int]) -> float:
        numbers = {wire: number for number, wire in enumerate(dict.fromkeys(wires + others))}
        source, output = (
            renamed(step.body, {name: numbers[wire] for name, wire in zip(step.wires, own, strict=True)})
            for step, own in ((nested, wires), (other, others))
        )
        bound = self._bound_of(Sides(source, output, len(numbers), len(numbers), tuple(dict(nested.held)), True))
        return self._commutator(wires, 0) + bound * (ROUNDS if nested.repeats else 1)

    def _commutator(self, wires: list[int], controls: int) -> float:
        """A bound on that of the relation with any step on these wires, of which the first are controls."""
        turns = np.array([self._turn(wire) for wire in wires])
        targets = turns[controls:]
        return 2 * float(abs(turns[:, 1:3]).sum() + abs(targets[:, 0] - targets[:, 3]).sum())

    def _take_bodies(self, start: int, condition: Parity) -> bool:
        """Takes the connected gates under this condition from both sides, if they keep the relation as it is."""
        fronts = [cursor.front.copy() for cursor in self._relation.cursors]
        wires, gates = [start], list[tuple[int, TapeGate, list[int]]]()
        taken = -1
        while taken < len(gates):
            taken = len(gates)
            for side, wire in [(side, wire) for side in (SOURCE, OUTPUT) for wire in wires]:
                step, own = self._due(side, wire)
                if isinstance(step, Conditional) and step.condition == condition and len({*wires, *own}) <= WIDEST_BODY:
                    wires += [one for one in own if one not in wires]
                    gates.append((side, step.gate, own))
                    self._pass(side, own)
        relation = reduce(np.kron, [self._turn(wire).reshape(2, 2) for wire in wires]).ravel()
        after = relation.copy()
        for side, gate, own in gates:
            bits = np.array([(side + 1) * len(wires) - 1 - wires.index(wire) for wire in own])
            block_kernel.apply(after, full_matrix(gate.entries, gate.values).flatten(), 0, bits, len(own), not side)
        self._relation.work.left -= 50_000 * len(gates)
        phase = np.exp(1j * np.angle(np.vdot(relation, after)))
        if gates and self._accepts(float(np.linalg.norm(after - phase * relation))):
            return True
        for cursor, front in zip(self._relation.cursors, fronts, strict=True):
            cursor.front[:] = front
        return False


def _form(gate: TapeGate, wires: list[int]) -> tuple[bytes, list[int], set[tuple[int, int]]]:
    return gate.entries, wires[len(gate.controls) :], set(zip(wires, gate.values, strict=False))
