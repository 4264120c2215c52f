"""Functions that PennyLane's laws call. Reproducers carry copies of them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pennylane as qml

from qfuzz.targets.pennylane.hosted.toolkit import simulate, unitary


def matrix_of(ops: Sequence[Any], width: int) -> Any:
    return unitary(qml.tape.QuantumScript(ops), range(width))


def transformed(ops: Sequence[Any], transform: Any, **options: Any) -> list[Any]:
    [tape], _ = transform(qml.tape.QuantumScript(ops), **options)
    return tape.operations


def register(name: str, size: int) -> list[str]:
    return [f"{name}{number}" for number in range(size)]


def numbers_after(ops: Sequence[Any], **numbers: tuple[int, int]) -> list[Any]:
    """Each register is given as its size and its number. The last result is the amplitude of the others."""
    tape = qml.tape.QuantumScript(ops)
    wires = [wire for name, (size, _) in numbers.items() for wire in register(name, size)]
    shape = [2**size for size, _ in numbers.values()]
    state = np.zeros(shape, complex)
    state[tuple(number for _, number in numbers.values())] = 1
    state = np.reshape(sum(part for _, part in simulate(tape, wires, state.reshape([2] * len(wires)))), shape)
    found = np.unravel_index(abs(state).argmax(), shape)
    return [*map(int, found), complex(state[found])]


def results_after(transform: Any, ops: Sequence[Any], measurements: Sequence[Any], **options: Any) -> Any:
    tapes, combine = transform(qml.tape.QuantumScript(ops, measurements), **options)
    return np.real_if_close(np.ravel(combine(qml.execute(tapes, qml.device("default.qubit")))))


def mean_of(matrix: Any, state: Any) -> float:
    return float(np.vdot(state, matrix @ state).real)
