"""A side as arrays of blocks: gates fused into two-qubit matrices, with every swap undone."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from qfuzz.oracles.limits import Undecided, Undefined
from qfuzz.oracles.plan import MOST_ENTRIES, TapeGate
from qfuzz.oracles.wide import block_kernel
from qfuzz.oracles.wide.block_kernel import Cursor
from qfuzz.oracles.wide.steps import FLIP, Step, full_matrix, wires_of
from qfuzz.program.gates import GATES, Matrix

WIDEST_BLOCK = 8
ROUNDING_PER_BLOCK = 1e-15
MOST_LACK = 1e-3  # of unitarity
_H, _T, _TDG = (GATES[name].matrix().tobytes() for name in ("h", "t", "tdg"))
_TOFFOLI = GATES["ccx"].matrix().tobytes()


@dataclass(frozen=True)
class Blocks:
    """Block `b` has its matrix in `entries` from `starts[b]`, and acts on the first `widths[b]` of `wires[b]`.

    It began with step `origins[b]`. A step that has no matrix here is a *mark*: one block for each of its wires, whose
    start is -1 less that wire's place in the step. Qubit `q` ends on wire `ends[q]`. Times `phase`, the blocks are
    within `error` of the steps.
    """

    wires: np.ndarray
    widths: np.ndarray
    starts: np.ndarray
    origins: np.ndarray
    entries: Matrix
    ends: np.ndarray
    phase: complex = 1
    error: float = 0.0

    def __len__(self) -> int:
        return len(self.widths)

    def __iter__(self) -> Iterator[tuple[Matrix, list[int]]]:
        for wires, width, start in zip(self.wires.tolist(), self.widths.tolist(), self.starts.tolist(), strict=True):
            assert start >= 0
            yield self.entries[start : start + 4**width].reshape(1 << width, -1), wires[:width]

    @property
    def has_marks(self) -> bool:
        return bool((self.starts < 0).any())

    def matrices(self, width: int) -> tuple[np.ndarray, Matrix]:
        """The numbers and the matrices of the blocks of this width."""
        rows = np.flatnonzero((self.widths == width) & (self.starts >= 0))
        return rows, self.entries[self.starts[rows, None] + np.arange(4**width)].reshape(-1, 1 << width, 1 << width)

    def cursor(self) -> Cursor:
        front = np.full(len(self.ends), len(self))
        cursor = Cursor(self.wires, self.widths, self.starts, self.entries, np.empty_like(self.wires), front)
        block_kernel.link(cursor)
        return cursor

    def take(self, rows: np.ndarray) -> Blocks:
        wires, widths, starts, origins = (part[rows] for part in (self.wires, self.widths, self.starts, self.origins))
        return replace(self, wires=wires, widths=widths, starts=starts, origins=origins)

    def renamed(self, names: np.ndarray) -> Blocks:
        return replace(self, wires=np.where(self.wires < 0, -1, names[self.wires]), ends=names[self.ends])

    def then(self, later: Blocks) -> Blocks:
        """The later blocks act on the qubits, wherever these blocks have left them."""
        later = later.renamed(self.ends)
        wires = np.full((len(self) + len(later), max(self.wires.shape[1], later.wires.shape[1])), -1)
        wires[: len(self), : self.wires.shape[1]], wires[len(self) :, : later.wires.shape[1]] = self.wires, later.wires
        return Blocks(
            wires,
            np.concatenate([self.widths, later.widths]),
            np.concatenate([self.starts, later.starts + len(self.entries) * (later.starts >= 0)]),
            np.concatenate([self.origins, later.origins]),
            np.concatenate([self.entries, later.entries]),
            later.ends,
            self.phase * later.phase,
            self.error + later.error,
        )

    def inverse(self) -> Blocks:
        assert not self.has_marks
        parts, starts = [np.empty(0, np.complex128)], np.empty_like(self.starts)
        for width in set(self.widths.tolist()):
            rows, matrices = self.matrices(width)
            starts[rows] = sum(map(len, parts)) + 4**width * np.arange(len(rows))
            parts.append(matrices.conj().transpose(0, 2, 1).ravel())
        qubit_on = np.argsort(self.ends)
        undone = replace(self.renamed(qubit_on), starts=starts, entries=np.concatenate(parts), ends=qubit_on)
        return replace(undone.take(np.arange(len(self))[::-1]), phase=np.conj(self.phase))

    def fused(self) -> Blocks:
        count, is_kept = len(self.ends), (self.widths > 2) | (self.starts < 0)
        most = int((self.widths == 2).sum() + (1 + self.widths[is_kept]).sum()) + count
        wires, widths, sources = np.full((most, self.wires.shape[1]), -1), np.zeros(most, int), np.zeros(most, int)
        matrices, ends = np.zeros((most, 16), np.complex128), np.empty(count, int)
        given = Cursor(self.wires, self.widths, self.starts, self.entries, self.wires, ends)
        _, error, phase = block_kernel.fuse(given, wires, widths, matrices, sources, ends)
        rows = np.flatnonzero(widths)
        sources = sources[rows]  # -1 for the one-qubit gates before a mark, a wider block or the end
        kept, old = np.append(is_kept, False)[sources], np.append(self.starts, 0)[sources]
        starts = np.where(kept, old + 16 * len(rows) * (old >= 0), 16 * np.arange(len(rows)))
        entries = np.concatenate([matrices[rows].ravel(), self.entries[: None if kept.any() else 0]])
        error += self.error + ROUNDING_PER_BLOCK * len(self)
        origins = np.append(self.origins, -1)[sources]
        return Blocks(wires[rows], widths[rows], starts, origins, entries, ends[self.ends], self.phase * phase, error)


def _assemble(
    wires: list[Sequence[int]], starts: list[int], origins: list[int], parts: list[Matrix], count: int
) -> Blocks:
    widths = np.fromiter(map(len, wires), int, len(wires))
    padded = np.full((len(wires), widths.max(initial=2)), -1)
    padded[np.arange(padded.shape[1]) < widths[:, None]] = np.fromiter(chain.from_iterable(wires), int)
    entries = np.concatenate([np.empty(0, np.complex128), *(part.ravel() for part in parts)])
    return Blocks(padded, widths, np.array(starts, int), np.array(origins, int), entries, np.arange(count))


def of_matrices(gates: Sequence[tuple[Matrix, Sequence[int]]], count: int) -> Blocks:
    starts = np.cumsum([0, *(matrix.size for matrix, _ in gates)]).tolist()[:-1]
    return _assemble([wires for _, wires in gates], starts, [-1] * len(gates), [matrix for matrix, _ in gates], count)


def of_steps(steps: Iterable[tuple[int, Step]], count: int) -> Blocks:
    """Fuses numbered steps on `count` wires. Raises `Undecided`."""
    wires: list[Sequence[int]] = []
    starts: list[int] = []
    origins: list[int] = []
    parts: list[Matrix] = []
    known: dict[tuple[bytes, tuple[int, ...]], int] = {}
    size = 0
    for origin, step in steps:
        if type(step) is not TapeGate or (width := len(step.controls) + len(step.wires)) > WIDEST_BLOCK:
            for slot, wire in enumerate(wires_of(step)):
                wires.append((wire,))
                starts.append(-1 - slot)
                origins.append(origin)
            continue
        for entries, targets, controls, values in spelt_out(step) if width == 3 else (step,):
            if (start := known.get((entries, values))) is None:
                parts.append(full_matrix(entries, values))
                start = known[entries, values] = size
                if (size := size + parts[-1].size) > MOST_ENTRIES:
                    raise Undecided("it has too many wide gates")
            wires.append(controls + targets)
            starts.append(start)
            origins.append(origin)
    blocks = _assemble(wires, starts, origins, parts, count)
    ordered = np.sort(blocks.wires)
    if ordered.max(initial=-1) >= count or ((ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] >= 0)).any():
        raise Undefined("a gate has a qubit twice, or one that does not exist")  # the kernel checks no bounds
    if not (error := _lack_of_unitarity(blocks, starts=np.array(list(known.values()), int))) <= MOST_LACK:
        raise Undecided("a gate's matrix is not unitary")
    return replace(blocks, error=error).fused()


def _lack_of_unitarity(blocks: Blocks, starts: np.ndarray) -> float:
    """Summed over the blocks, whose distinct matrices lie at these starts."""
    sizes, total = np.diff(starts, append=len(blocks.entries)), 0.0
    uses = np.bincount(np.searchsorted(starts, blocks.starts[blocks.starts >= 0]), minlength=len(starts))
    for size in set(sizes.tolist()):
        side = math.isqrt(size)
        matrices = blocks.entries[starts[sizes == size, None] + np.arange(size)].reshape(-1, side, side)
        gaps = matrices @ matrices.conj().transpose(0, 2, 1) - np.eye(side)
        total += float(uses[sizes == size] @ np.linalg.norm(gaps, axis=(1, 2)))
    return total


def spelt_out(gate: TapeGate) -> list[TapeGate]:
    """A Toffoli gate as the six CX gates that compilers make of it, and any other as it is."""
    if (gate.entries, gate.values) not in ((_TOFFOLI, ()), (FLIP, (1, 1))):
        return [gate]
    a, b, c = gate.controls + gate.wires
    recipe: list[tuple[bytes | int, int]] = [(_H, c), (b, c), (_TDG, c), (a, c), (_T, c), (b, c), (_TDG, c), (a, c)]
    recipe += [(_T, b), (_T, c), (_H, c), (a, b), (_T, a), (_TDG, b), (a, b)]
    return [
        TapeGate(first, (wire,), (), ()) if isinstance(first, bytes) else TapeGate(FLIP, (wire,), (first,), (1,))
        for first, wire in recipe
    ]
