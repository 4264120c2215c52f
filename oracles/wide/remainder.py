"""What peeling leaves of two sides, and the bounds that its small connected parts give."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from qfuzz.oracles.limits import Undecided
from qfuzz.oracles.wide import block_kernel
from qfuzz.oracles.wide.blocks import Blocks
from qfuzz.oracles.wide.parities import Outcome, outcomes_in
from qfuzz.oracles.wide.relation import Allotment
from qfuzz.oracles.wide.steps import Measure, Nested, Side, Sides, outcomes_read
from qfuzz.program.gates import Matrix

STRETCH = 2**0.5  # the factor by which measuring can stretch a distance
DIFFERENT_STRUCTURE = "their measurements, conditions or widest gates do not line up"


class Bounds(NamedTuple):
    """On the distance of a remainder. The difference is greatest on `wires`, as the remainder's source ends them."""

    least: float
    most: float
    phase: float = 0.0
    wires: tuple[int, ...] = ()


@dataclass(frozen=True)
class Remainder:
    """Two unitary circuits. At their end the `measured` qubits are measured, and only the `kept` others count.

    The `spare` qubits start in |0>. With `refutes`, the whole sides can reach every other input of the remainder, and
    nothing hides its result, so a difference here is one there.
    """

    source: Blocks
    output: Blocks
    spare: np.ndarray
    measured: np.ndarray
    kept: np.ndarray
    is_unitary: bool
    refutes: bool

    @cached_property
    def miter(self) -> Blocks:
        """The inverse of the source, then the output."""
        return self.source.inverse().then(self.output).fused()

    @cached_property
    def uses_spares(self) -> bool:
        is_used = self.miter.ends != np.arange(len(self.spare))
        is_used[self.miter.wires[self.miter.wires >= 0]] = True
        return bool((is_used & self.spare).any())

    @property
    def slack(self) -> float:
        return self.miter.error * (1 if self.is_unitary else STRETCH)

    def bounds(self, widest: int, work: Allotment) -> Bounds:
        """Without the slack. Parts on more than `widest` wires give no upper bound."""
        least, most, phase, worst = 0.0, 0.0, float(np.angle(self.miter.phase)), tuple[int, ...]()
        for wires, rows in _parts(self.miter):
            cost = 20 * 4 ** len(wires) * (len(rows) + 2 ** len(wires)) if len(wires) <= widest else math.inf
            if cost > max(work.left, 1e5):
                most = math.inf
                continue
            work.left -= cost
            part = self._bounds_of(_matrix(self.miter, wires, rows), wires)
            if part.least > least:
                least, worst = part.least, tuple(wires)
            most, phase = most + part.most, phase + part.phase
        most *= 1 if self.is_unitary else STRETCH
        return Bounds(least if self.refutes else 0.0, most, math.remainder(phase, math.tau), worst)

    def _bounds_of(self, matrix: Matrix, wires: list[int]) -> Bounds:
        if self.is_unitary and not self.spare[wires].any():
            angles = np.sort(np.angle(np.linalg.eigvals(matrix)))
            gaps = np.diff(angles, append=angles[0] + math.tau)
            arc = max(0.0, math.tau - gaps.max())
            return Bounds(2 * math.sin(arc / 4), 2 * math.sin(arc / 4), angles[gaps.argmax()] - arc / 2)
        indices = np.arange(len(matrix))
        spare, measured, kept = (
            int(flags[wires] @ (1 << np.arange(len(wires))[::-1])) for flags in (self.spare, self.measured, self.kept)
        )
        is_input = indices & spare == 0
        # Harmless is a matrix that, for each measured result, acts only on the qubits that do not count.
        order = np.lexsort((indices, indices & kept, indices & measured))
        results, states = 1 << measured.bit_count(), 1 << kept.bit_count()
        shape = (results, states, len(matrix) // (results * states))
        blocks = (matrix * is_input)[order][:, order].reshape(shape + shape)
        left, _, right = np.linalg.svd(np.einsum("rkarkb->rab", blocks))
        harmless = np.einsum("rs,kl,rab->rkaslb", np.eye(results), np.eye(states), left @ right)
        most = float(np.linalg.norm((blocks - harmless).reshape(matrix.shape)[:, is_input[order]], 2))
        if most < 1e-9:
            return Bounds(0.0, most, float(np.angle(harmless.flat[0])))
        images = matrix[:, is_input]
        least = float(np.linalg.norm(images[~is_input], 2)) if self.is_unitary else 0.0
        for bit in (1 << place for place in range(len(wires))):
            paulis = [np.diag(np.where(indices & bit, -1, 1))] * bool(bit & (kept | measured))
            for pauli in paulis + [np.eye(len(matrix))[indices ^ bit]] * bool(bit & kept):
                change = images.conj().T @ pauli @ images - pauli[is_input][:, is_input]
                least = max(least, float(abs(np.linalg.eigvalsh(change)).max()) / 2)
        return Bounds(least, most, float(np.angle(harmless.flat[0])))


def _parts(blocks: Blocks) -> list[tuple[list[int], list[int]]]:
    """The wires and blocks of each connected part that does anything."""
    leader = list(range(len(blocks.ends)))

    def find(wire: int) -> int:
        while leader[wire] != wire:
            leader[wire] = leader[leader[wire]]
            wire = leader[wire]
        return wire

    moves = [(qubit, wire) for qubit, wire in enumerate(blocks.ends.tolist()) if qubit != wire]
    for first, *others in {*moves, *map(tuple, blocks.wires.tolist())}:
        for other in others:
            if other >= 0:
                leader[find(other)] = find(first)
    wires, rows = defaultdict(list), defaultdict(list)
    for wire in range(len(leader)):
        wires[find(wire)].append(wire)
    for row, wire in enumerate(blocks.wires[:, 0].tolist()):
        rows[find(wire)].append(row)
    return [(own, rows[root]) for root, own in wires.items() if len(own) > 1 or root in rows]


def _matrix(blocks: Blocks, wires: list[int], rows: list[int]) -> Matrix:
    width, bit_of = len(wires), np.empty(len(blocks.ends), int)
    bit_of[wires] = width + np.arange(width)[::-1]
    flat = np.eye(1 << width, dtype=np.complex128).ravel()
    for row in rows:
        own = blocks.widths[row]
        block_kernel.apply(flat, blocks.entries, blocks.starts[row], bit_of[blocks.wires[row, :own]], own, False)
    axes = [wires.index(wire) for wire in blocks.ends[wires].tolist()]
    return flat.reshape([2] * width + [-1]).transpose(*axes, width).reshape(1 << width, -1)


def last_measurements(blocks: Blocks, side: Side) -> dict[Outcome, int] | None:
    """The wire of each, if the only marks are measurements with nothing after them."""
    rows = np.flatnonzero(blocks.starts < 0)
    steps = [side.steps[origin] for origin in blocks.origins[rows].tolist()]
    if len(rows) and (blocks.cursor().links[rows, 0] < len(blocks)).any():
        return None
    wires = blocks.wires[rows, 0].tolist()
    found = {step.outcome: wire for step, wire in zip(steps, wires, strict=True) if isinstance(step, Measure)}
    return found if len(found) == len(rows) else None


def _live(blocks: Blocks, side: Side) -> Blocks:
    """Without what cannot reach a result."""
    read = set[Outcome]().union(
        *map(outcomes_in, side.results), *map(outcomes_read, side.steps if side.has_logic else ())
    )
    live, rows = set[int](), []
    described = zip(blocks.wires.tolist(), blocks.starts.tolist(), blocks.origins.tolist(), strict=True)
    for row, (wires, start, origin) in reversed(list(enumerate(described))):
        step = side.steps[origin] if start < 0 else None
        is_read = isinstance(step, Nested) or (isinstance(step, Measure) and step.outcome in read)
        if is_read or not live.isdisjoint(wires):
            live.update(wire for wire in wires if wire >= 0)
            rows.append(row)
    return blocks.take(np.array(rows[::-1], int))


def with_free_ends(blocks: Blocks, is_free: np.ndarray, wanted: np.ndarray) -> Blocks:
    """Hands the wires of the free qubits out among them anew, so that as many as possible end as `wanted`."""
    ends, qubits = blocks.ends.copy(), np.flatnonzero(is_free)
    is_served = np.isin(wanted[qubits], ends[qubits])
    ends[qubits[~is_served]] = np.setdiff1d(ends[qubits], wanted[qubits])
    ends[qubits[is_served]] = wanted[qubits[is_served]]
    return replace(blocks, ends=ends)


def remainder_of(source: Blocks, output: Blocks, sides: Sides, spare: np.ndarray, refutes: bool) -> Remainder:
    """Raises `Undecided` if more than the same last measurements is left beside the gates."""
    if not sides.keeps_state:
        source, output = _live(source, sides.source), _live(output, sides.output)
    expected, actual = last_measurements(source, sides.source), last_measurements(output, sides.output)
    if expected is None or actual is None or expected.keys() != actual.keys():
        raise Undecided(DIFFERENT_STRUCTURE)
    measured = np.zeros(sides.wires, bool)
    qubits, wires = np.argsort(source.ends)[list(expected.values())], [actual[outcome] for outcome in expected]
    measured[qubits] = True
    if not sides.keeps_state:  # then only the measurements say where qubits end
        ends = np.empty(sides.wires, int)
        ends[qubits], ends[~measured] = wires, np.setdiff1d(np.arange(sides.wires), wires)
        output = with_free_ends(replace(output, ends=ends), ~measured, source.ends)
    elif output.ends[qubits].tolist() != wires:
        raise Undecided(DIFFERENT_STRUCTURE)
    source, output = (blocks.take(np.flatnonzero(blocks.starts >= 0)) for blocks in (source, output))
    return Remainder(source, output, spare, measured, ~measured & sides.keeps_state, sides.is_unitary, refutes)
