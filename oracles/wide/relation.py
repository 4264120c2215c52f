"""Consumes two sides from the front, for as long as what was consumed differs by little more than one-qubit gates.

The *relation* is the consumed part of the output times the inverse of the consumed part of the source. It is held as a
product: a 2×2 matrix for each single wire, and a dense matrix for each group of wires that does not factor yet.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from qfuzz.oracles.wide import block_kernel
from qfuzz.oracles.wide.block_kernel import EXACT, Cursor, Segments, Singles
from qfuzz.oracles.wide.blocks import WIDEST_BLOCK, Blocks, of_matrices
from qfuzz.program.gates import Matrix

MOST_MATCHES = 4096  # looked at in one round


class Reach(NamedTuple):
    """How far ahead the search for a wire on which the sides agree again may look."""

    wires: int
    blocks: int


NEAR, FAR = Reach(4, 24), Reach(WIDEST_BLOCK, 160)


@dataclass(eq=False)
class _Group:
    outputs: list[int]
    inputs: list[int]
    matrix: Matrix


class Allotment:
    """Work that is left, in about nanoseconds."""

    def __init__(self, work: float) -> None:
        self.left = work


@lru_cache(maxsize=4)
def _test_states(count: int) -> Matrix:
    """Two for each wire, as columns."""
    states = np.random.default_rng(0).normal(size=(count, 2, 4)).view(np.complex128)
    return states / np.linalg.norm(states, axis=1, keepdims=True)


class Relation:
    """A step is taken if it errs by at most `limit`, and `error` adds those up. `spare` source wires hold |0>."""

    def __init__(self, source: Blocks, output: Blocks, spare: np.ndarray, limit: float, work: Allotment) -> None:
        self.source, self.output, self.limit, self.work = source, output, limit, work
        self.cursors = source.cursor(), output.cursor()
        count = len(spare)
        turns = np.zeros((count, 4), np.complex128)
        turns[:, 0], turns[:, 3] = 1, ~spare
        self.singles = Singles(np.arange(count), np.arange(count), turns, spare)
        self.error = 0.0
        self._groups: list[_Group] = []
        self._tried: set[tuple[int, int]] = set()

    def advance(self) -> None:
        self.error += block_kernel.advance(*self.cursors, self.singles, self.limit)

    def search(self, reaches: Iterable[Reach]) -> bool:
        """Consumes the past of wires on which the sides agree again, at the first reach that shows any."""
        if all((cursor.front == len(cursor.widths)).all() for cursor in self.cursors):
            return False
        return any(self.work.left > 0 and self._search(reach) for reach in reaches)

    def _search(self, reach: Reach) -> bool:
        source, output = self._segments(reach)
        labels = np.array([np.arange(len(self.singles.spare)), self.singles.source_of])
        for group in self._groups:
            labels[0, group.inputs] = labels[1, group.outputs] = group.inputs[0]
        near, order = 2 * self.limit + 100 * EXACT, np.argsort(source.prints[:, 0])
        windows = np.searchsorted(source.prints[order, 0], output.prints[:, 0] + np.array([[-near], [near]]))
        matches = np.empty((MOST_MATCHES, 3), int)
        count = block_kernel.match(source, output, labels, order, windows, near, matches)
        self.work.left -= 300_000 + 10 * int(np.diff(windows, axis=0).sum())
        first, second, is_rough = matches[:count].T
        sizes = source.depths[first] + output.depths[second], np.maximum(source.widths[first], output.widths[second])
        changed: set[int] = set()
        for at in np.lexsort((*sizes, is_rough)).tolist():
            if self.work.left < 0 or (changed and is_rough[at]):
                break
            pasts, reached = [], set()
            for segments, row, own in ((source, first[at], labels[0]), (output, second[at], labels[1])):
                pasts.append(segments.pasts[segments.wires[row], : segments.depths[row]].tolist())
                reached.update(own[segments.reached[segments.wires[row], : segments.widths[row]]].tolist())
            key = (pasts[0] or [-1])[-1], (pasts[1] or [-1])[-1]
            if reached.isdisjoint(changed) and key not in self._tried:
                if self._consume(pasts, reached, reach.wires):
                    changed |= reached
                elif reach.wires == WIDEST_BLOCK:
                    self._tried.add(key)
        return bool(changed)

    def _segments(self, reach: Reach) -> tuple[Segments, Segments]:
        """Both sides run on the same test states: the source as they are, and the output after the relation."""
        source_of, _, turns, spare = self.singles
        count = len(spare)
        tests = np.where(spare[:, None, None], np.array([[1, 1], [0, 0]]), _test_states(count))
        members = np.full((count, WIDEST_BLOCK), -1)
        members[:, 0] = np.arange(count)
        firsts = 4 * np.arange(count)
        source = self._survey(self.cursors[0], members, firsts, tests.ravel(), reach)
        states = [(turns.reshape(-1, 2, 2) @ tests[source_of]).ravel()]
        for group in self._groups:
            members[group.outputs, : len(group.outputs)], firsts[group.outputs] = group.outputs, sum(map(len, states))
            state = tests[group.inputs[0]]
            for wire in group.inputs[1:]:
                state = (state[:, None] * tests[wire]).reshape(-1, 2)
            states.append((group.matrix @ state).ravel())
        return source, self._survey(self.cursors[1], members, firsts, np.concatenate(states), reach)

    def _survey(
        self, cursor: Cursor, members: np.ndarray, firsts: np.ndarray, states: Matrix, reach: Reach
    ) -> Segments:
        count = len(firsts)
        most = count * (reach.blocks + 1)
        wires, depths, widths = np.empty((3, most), int)
        pasts, reached = np.empty((count, reach.blocks), int), np.empty((count, reach.wires), int)
        found = Segments(wires, depths, widths, np.empty((most, 3)), pasts, reached)
        rows, work = block_kernel.survey(cursor, members, firsts, states, found)
        self.work.left -= 3 * work
        return found._replace(prints=found.prints[:rows])

    def _consume(self, pasts: Sequence[list[int]], labels: set[int], widest: int) -> bool:
        """Takes these blocks of each side, if some wire then factors out. `labels` are the source wires they reach."""
        source_of, output_of, turns, spare = self.singles
        parts = [group for group in self._groups if group.inputs[0] in labels]
        parts += [
            _Group([int(output_of[wire])], [wire], turns[output_of[wire]].reshape(2, 2))
            for wire in labels
            if output_of[wire] >= 0
        ]
        outputs, inputs = [wire for part in parts for wire in part.outputs], [w for part in parts for w in part.inputs]
        if (width := len(inputs)) > widest:
            return False
        self.work.left -= 100_000 + 4**width * 20 * (10 + sum(map(len, pasts)))
        matrix = np.ones((1, 1), np.complex128)
        for part in parts:
            matrix = (matrix[:, None, :, None] * part.matrix[:, None, :]).reshape(len(matrix) * len(part.matrix), -1)
        flat, bit_of = matrix.ravel(), np.empty(len(spare), int)
        fronts = [cursor.front.copy() for cursor in self.cursors]
        for side, wires in enumerate((inputs, outputs)):
            bit_of[wires] = side * width + np.arange(width)[::-1]
            for block in pasts[side]:
                block_kernel.consume(self.cursors[side], block, flat, bit_of, not side)
        factors = []
        while inputs:
            turn, rest = np.empty(4, np.complex128), np.empty(len(flat) // 4, np.complex128)
            error, out, into = block_kernel.split(flat, len(inputs), spare[inputs], turn, rest)
            if not error <= self.limit:
                break
            if len(inputs) == 1:
                turn *= rest[0] / abs(rest[0])
                error += abs(1 - abs(rest[0]))
            factors.append((outputs.pop(out), inputs.pop(into), turn))
            self.error, flat = self.error + error, rest
        if not factors:
            for cursor, front in zip(self.cursors, fronts, strict=True):
                cursor.front[:] = front
            return False
        self._groups = [group for group in self._groups if group not in parts]
        if inputs:
            self._groups.append(_Group(outputs, inputs, flat.reshape(1 << len(inputs), -1)))
            source_of[outputs] = output_of[inputs] = -1
        for wire, own, turn in factors:
            source_of[wire], output_of[own], turns[wire] = own, wire, turn
        return True

    def stuck_at(self) -> np.ndarray:
        """For each source wire, the step with which its next block began, or -1."""
        return np.append(self.source.origins, -1)[self.cursors[0].front]

    def remainder(self) -> tuple[Blocks, Blocks]:
        """What is left of the source; and the relation, then what is left of the output, on the source's wires.

        They are as far apart as the whole sides, give or take their `error`.
        """
        source_of, _, turns, spare = self.singles
        names, turns, error = source_of.copy(), turns.copy(), self.error
        columns = turns[is_column := spare[source_of] & (source_of >= 0)]
        phases = np.exp(2j * np.angle(columns[:, 0]))  # so that a wire which stays in |0> gets a mere phase
        columns[:, 1], columns[:, 3] = -columns[:, 2].conj() * phases, columns[:, 0].conj() * phases
        turns[is_column] = columns
        gates = [(turns[wire], [own]) for wire, own in enumerate(source_of.tolist()) if own >= 0]
        for group in self._groups:
            names[group.outputs] = group.inputs
            left, scales, right = np.linalg.svd(group.matrix)
            error += float(abs(1 - scales[: len(scales) >> int(spare[group.inputs].sum())]).max())
            gates.append((left @ right, group.inputs))
        source, output = (
            blocks.take(np.flatnonzero(np.arange(len(blocks)) >= cursor.front[blocks.wires[:, 0]]))
            for blocks, cursor in zip((self.source, self.output), self.cursors, strict=True)
        )
        return source, replace(of_matrices(gates, len(names)), error=error).then(output.renamed(names)).fused()
