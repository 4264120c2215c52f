"""Finds the Clifford gates in a run of matrices, fusing neighbours that are not Clifford alone.

Gates are handled as Pauli transfer matrices.
What is not Clifford is held back. As soon as a held block is a Clifford gate followed by one-qubit rotations, the
Clifford gate is given out. So the arbitrary angles that two-qubit synthesis leaves between blocks do not pile up.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import stim

from qfuzz.oracles.limits import EQUAL, Undecided
from qfuzz.oracles.plan import TapeGate
from qfuzz.oracles.wide.paulis import one_qubit_rows, strings_on, transfers_of
from qfuzz.oracles.wide.steps import full_matrix

WIDEST_BLOCK = 4
NOT_CLIFFORD = "it is not Clifford"


@dataclass(eq=False)
class _Block:
    wires: list[int]
    transfer: np.ndarray


class _Rounded(NamedTuple):
    """The Clifford gate next to a gate, and a bound on the distance between them."""

    tableau: stim.Tableau
    error: float


def recognise(entries: bytes, values: tuple[int, ...]) -> tuple[np.ndarray, _Rounded | None]:
    is_narrow = len(full_matrix(entries, values)) <= 4
    return (_of_narrow_gate if is_narrow else _of_wide_gate)(entries, values)


def _transfer_and_tableau(entries: bytes, values: tuple[int, ...]) -> tuple[np.ndarray, _Rounded | None]:
    transfer = transfers_of(full_matrix(entries, values)[None])[0]
    return transfer, _as_clifford(transfer)


_of_narrow_gate = lru_cache(maxsize=1 << 12)(_transfer_and_tableau)
_of_wide_gate = lru_cache(maxsize=32)(_transfer_and_tableau)  # at four qubits each takes half a megabyte


def _as_clifford(transfer: np.ndarray) -> _Rounded | None:
    width = len(transfer).bit_length() // 2
    rows = transfer[one_qubit_rows(width)]
    whole = rows.round()
    errors = abs(rows - whole)
    if errors.max() > EQUAL:
        return None
    places = abs(whole).argmax(axis=2)
    tableau = _tableau(tuple(places[:, ::2].ravel().tolist()), tuple(whole.sum(axis=2)[:, ::2].ravel().tolist()))
    return _Rounded(tableau, float(errors.sum()) / 2)


@lru_cache(maxsize=1 << 12)
def _tableau(places: tuple[int, ...], signs: tuple[float, ...]) -> stim.Tableau:
    """The gate U for which U†PU, for X and Z of each qubit in turn, are these signed Pauli strings."""
    strings = strings_on(len(places) // 2)
    images = [stim.PauliString(strings[place]) * int(sign) for place, sign in zip(places, signs, strict=True)]
    return stim.Tableau.from_conjugated_generators(xs=images[::2], zs=images[1::2]).inverse()


def _turn(rows: np.ndarray) -> np.ndarray:
    transfer = np.eye(4)
    transfer[1:, 1:] = rows
    return transfer


class Fusion:
    """Calls `emit` with Clifford gates that, in order, make up the gates that were added, to within `error`."""

    def __init__(self, emit: Callable[[stim.Tableau, Sequence[int]], None], most_work: float) -> None:
        self._emit, self._work_left = emit, most_work
        self.error = 0.0
        self._held: dict[int, _Block] = {}

    def add(self, gate: TapeGate) -> None:
        wires = gate.controls + gate.wires
        if len(wires) > WIDEST_BLOCK:
            raise Undecided(NOT_CLIFFORD)
        transfer, clifford = recognise(gate.entries, gate.values)
        if clifford is not None and self._held.keys().isdisjoint(wires):
            self._give_out(clifford, wires)
            return
        block = self._joined(wires)
        self._work_left -= 30_000 + 10 * block.transfer.size
        if self._work_left < 0:
            raise Undecided("it has too many gates that are not Clifford")
        places, count = [block.wires.index(wire) for wire in wires], len(block.wires)
        order = [*places, *(place for place in range(count) if place not in places)]
        rows = block.transfer.reshape([4] * count + [-1]).transpose([*order, count])
        rows = (transfer @ rows.reshape(len(transfer), -1)).reshape(rows.shape)
        block.transfer = rows.transpose([*np.argsort(order), count]).reshape(4**count, -1)
        if count == 1:
            self._hold(wires[0], block.transfer)
        elif len(wires) == 1 or not self._split(block):
            self._held.update(dict.fromkeys(block.wires, block))

    def _give_out(self, clifford: _Rounded, wires: Sequence[int]) -> None:
        self.error += clifford.error
        self._emit(clifford.tableau, wires)

    def _joined(self, wires: Sequence[int]) -> _Block:
        first, *others = dict.fromkeys(self._held.get(wire) or _Block([wire], np.eye(4)) for wire in wires)
        for other in others:
            if len(first.wires) + len(other.wires) > WIDEST_BLOCK:
                raise Undecided(NOT_CLIFFORD)
            first = _Block(first.wires + other.wires, np.kron(first.transfer, other.transfer))
        return first

    def _hold(self, wire: int, transfer: np.ndarray) -> None:
        if (clifford := _as_clifford(transfer)) is None:
            self._held[wire] = _Block([wire], transfer)
        else:
            self._held.pop(wire, None)
            self._give_out(clifford, [wire])

    def _split(self, block: _Block) -> bool:
        """Gives out the block's Clifford part, if each qubit's X, Y and Z come from just three Pauli strings."""
        rows = block.transfer[one_qubit_rows(len(block.wires))]
        present = abs(rows).max(axis=1) > EQUAL
        if present.sum() != 3 * len(rows):
            return False
        self.error += float((abs(rows) * ~present[:, None, :]).sum()) / 2
        places = present.nonzero()[1].reshape(-1, 3)
        self._emit(_tableau(tuple(places[:, ::2].ravel().tolist()), (1.0,) * 2 * len(rows)), block.wires)
        for wire, own, columns in zip(block.wires, rows, places, strict=True):
            turn = own[:, columns]
            turn[:, 1] *= np.sign(np.linalg.det(turn))  # the images of X and Z fix the sign of Y's
            self._hold(wire, _turn(turn))
        return True

    def before_measuring(self, wire: int) -> None:
        """A rotation about Z makes no difference there, so only the measured axis has to be Clifford."""
        block = self._held.get(wire)
        if block is not None and len(block.wires) == 1:
            axis = block.transfer[3, 1:]
            other = np.roll(axis.round(), 1)
            self._hold(wire, _turn(np.array([other, np.cross(axis, other), axis])))
        if wire in self._held:
            raise Undecided(NOT_CLIFFORD)

    def finish(self) -> None:
        if self._held:
            raise Undecided(NOT_CLIFFORD)
