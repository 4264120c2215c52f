"""Writes a source as Pauli rotations and then one Clifford gate, merging the rotations that can meet."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import stim

from qfuzz.oracles.limits import Undecided
from qfuzz.oracles.plan import TapeGate
from qfuzz.oracles.wide.fusion import WIDEST_BLOCK, recognise
from qfuzz.oracles.wide.paulis import paulis_on, strings_on
from qfuzz.oracles.wide.steps import full_matrix
from qfuzz.program.gates import Matrix

MOST_ROTATIONS = 20_000
QUARTER = math.pi / 2
NO_ROTATIONS = "a gate is no product of Pauli rotations that qfuzz knows"


@dataclass
class Rotation:
    """exp(-i angle axis / 2), where the axis has the sign +."""

    axis: stim.PauliString
    angle: float


def _euler(matrix: Matrix) -> list[tuple[str, float]]:
    """About Z, Y and Z, in the order in which they act."""
    (_, _), (lower, last) = matrix / np.sqrt(np.linalg.det(matrix))
    total = float(np.angle(last)) if abs(last) > 1e-13 else float(np.angle(lower))
    gap = float(np.angle(lower)) if abs(lower) > 1e-13 else total
    return [("Z", total - gap), ("Y", 2 * math.atan2(abs(lower), abs(last))), ("Z", total + gap)]


@lru_cache(maxsize=1 << 12)
def _as_rotations(entries: bytes, values: tuple[int, ...]) -> list[tuple[str, float]]:
    """By the matrix's logarithm, if the strings in that commute."""
    from scipy.linalg import schur

    matrix = full_matrix(entries, values)
    width = len(matrix).bit_length() - 1
    triangle, vectors = schur(matrix, output="complex")
    phases = np.angle(np.diag(triangle))
    phases[phases < 1e-12 - np.pi] += 2 * np.pi
    angles = -2 * np.einsum("pij,ji->p", paulis_on(width), vectors * phases @ vectors.conj().T).real / len(matrix)
    terms = [term for term in zip(strings_on(width)[1:], angles[1:].tolist(), strict=True) if abs(term[1]) > 1e-14]
    if all(one.commutes(other) for one, other in itertools.combinations([stim.PauliString(s) for s, _ in terms], 2)):
        return terms
    if width > 1:
        raise Undecided(NO_ROTATIONS)
    return _euler(matrix)


class RotationForm:
    """The gates are within `error` of `rotations`, then a Clifford gate C. `pullback` maps P to C†PC.

    Angles within `negligible` of a quarter turn are rounded to it. Raises `Undecided`.
    """

    def __init__(self, gates: Iterable[TapeGate], count: int, negligible: float) -> None:
        self.pullback, self.error, self._negligible = stim.Tableau(count), 0.0, negligible
        self.rotations: list[Rotation] = []
        self._axes: set[str] = set()
        for gate in gates:
            wires = gate.controls + gate.wires
            if len(wires) > WIDEST_BLOCK:
                raise Undecided(NO_ROTATIONS)
            self.error += 1e-14 * 4 ** len(wires)
            clifford = recognise(gate.entries, gate.values)[1]
            if clifford is not None and clifford.error < 1e-13:
                self.pullback.prepend(clifford.tableau.inverse(), wires)
                continue
            for letters, angle in _as_rotations(gate.entries, gate.values):
                axis = stim.PauliString(count)
                for wire, letter in zip(wires, letters, strict=True):
                    if letter != "I":
                        axis *= getattr(self.pullback, f"{letter.lower()}_output")(wire)
                self._add(axis * axis.sign, angle * axis.sign.real)

    def _add(self, axis: stim.PauliString, angle: float) -> None:
        if str(axis) in self._axes:
            for at in reversed(range(len(self.rotations))):
                if self.rotations[at].axis == axis:
                    angle += self.rotations.pop(at).angle
                    break
                if not self.rotations[at].axis.commutes(axis):
                    break
        quarters = round(angle / QUARTER)
        if (gap := abs(angle - quarters * QUARTER)) > self._negligible:
            self.rotations.append(Rotation(axis, angle))
            self._axes.add(str(axis))
            if len(self.rotations) > MOST_ROTATIONS:
                raise Undecided("it has too many rotations")
            return
        self.error += gap / 2
        if quarters % 4:
            wires = axis.pauli_indices()
            product = "*".join(f"{'_XYZ'[axis[wire]]}{place}" for place, wire in enumerate(wires))
            self.pullback.append(stim.Circuit(f"SPP_DAG {product}").to_tableau() ** (quarters % 4), wires)
