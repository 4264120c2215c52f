"""Small questions about gates, answered from their matrices.

A symbolic angle is given an unremarkable number: an identity that holds there holds for every value.
"""

from __future__ import annotations

import functools
import itertools
import math
import zlib
from collections.abc import Sequence
from typing import TypeGuard

import numpy as np

from qfuzz.program.expressions import is_symbolic
from qfuzz.program.form import Angle, Gate, Op
from qfuzz.program.gates import GATES, Matrix, pauli_matrix
from qfuzz.program.library import embed

_ROUNDING = 1e-11


def is_plain(op: Op | None) -> TypeGuard[Gate]:
    """A gate of the table, on one to three qubits, without modifiers."""
    return isinstance(op, Gate) and op.name in GATES and not op.modifiers and 0 < len(op.qubits) <= 3


def is_numeric(gate: Gate) -> bool:
    return not any(map(is_symbolic, gate.params))


def stand_in(angle: Angle) -> float:
    """The angle's value, or the number that stands for this expression."""
    if isinstance(angle, float | int):
        return angle
    return 0.2 + math.fmod(zlib.crc32(repr(angle).encode()) * math.e, 1.1)


def matrix_of(gate: Gate) -> Matrix:
    return GATES[gate.name].matrix(*map(stand_in, gate.params))


def product_of(gates: Sequence[Gate], qubits: Sequence[int]) -> Matrix:
    result = np.eye(1 << len(qubits), dtype=np.complex128)
    for gate in gates:
        result = embed(matrix_of(gate), [qubits.index(qubit) for qubit in gate.qubits], len(qubits)) @ result
    return result


def are_equal(first: Matrix, second: Matrix) -> bool:
    return bool(abs(first - second).max() < _ROUNDING)


def are_equal_up_to_phase(first: Matrix, second: Matrix) -> bool:
    return are_equal(first * (complex(np.vdot(first, second)) / len(first)), second)


def commute(first: Gate, second: Gate) -> bool:
    qubits = sorted({*first.qubits, *second.qubits})
    return are_equal(product_of((first, second), qubits), product_of((second, first), qubits))


@functools.cache
def is_rotation(name: str) -> bool:
    """Whether two such gates add their first angles, where their other parameters agree."""
    if name not in GATES or not GATES[name].params:
        return False
    matrix, others = GATES[name].matrix, [0.37, 0.83, 1.21, 0.59][: len(GATES[name].params) - 1]
    return are_equal(matrix(0.3, *others) @ matrix(1.1, *others), matrix(1.4, *others))


@functools.cache
def _paulis(width: int) -> tuple[list[str], Matrix]:
    strings = ["".join(letters) for letters in itertools.product("IXYZ", repeat=width)][1:]
    return strings, np.array([pauli_matrix(letters) for letters in strings])


def pauli_images(gate: Gate) -> list[tuple[str, str, bool]]:
    """Each Pauli string that the gate turns into one, with that string and whether it gains a minus sign."""
    strings, paulis = _paulis(len(gate.qubits))
    matrix, found = matrix_of(gate), []
    images = matrix @ paulis @ matrix.conj().T
    overlaps = (images.reshape(len(strings), -1) @ paulis.reshape(len(strings), -1).conj().T).real / len(matrix)
    for before, after in zip(*np.nonzero(abs(overlaps) > 0.99), strict=True):
        if are_equal(images[before], np.sign(overlaps[before, after]) * paulis[after]):
            found.append((strings[before], strings[after], bool(overlaps[before, after] < 0)))
    return found


def pauli_gates(letters: str, qubits: Sequence[int], control: int | None = None) -> list[Gate]:
    acting = [(letter.lower(), qubit) for letter, qubit in zip(letters, qubits, strict=True) if letter != "I"]
    return [Gate(name, (qubit,)) if control is None else Gate("c" + name, (control, qubit)) for name, qubit in acting]
