"""Matrices of small circuits and of operators. A standard gate's own is the SDK's, which `check_gates` vouches for."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from qiskit import QuantumCircuit

from qfuzz.targets.laws.hosted.meanings import dagger, embedded, evolution, pauli_matrix, reduced_state

Placed = Sequence[tuple[Any, Sequence[int]]]  # gates or matrices, each with its qubits


def on_qubits(matrix: Any, qubits: Sequence[int], width: int) -> Any:
    return embedded(matrix, [width - 1 - qubit for qubit in reversed(qubits)], width)


def circuit_of(width: int, gates: Placed) -> Any:
    built = QuantumCircuit(width)
    for gate, qubits in gates:
        built.append(gate, qubits)
    return built


def product_of(width: int, gates: Placed) -> Any:
    matrix = np.eye(2**width, dtype=complex)
    for gate, qubits in gates:
        matrix = on_qubits(np.asarray(gate), qubits, width) @ matrix
    return matrix


def controlled(matrix: Any, count: int, state: int) -> Any:
    """The controls come first."""
    chosen = np.diag(np.arange(2**count) == state).astype(int)
    return np.kron(matrix, chosen) + np.kron(np.eye(len(matrix)), np.eye(2**count) - chosen)


def rotation(letters: str, angle: float) -> Any:
    return evolution(pauli_matrix(letters), angle / 2)


def on_each(matrix: Any, count: int) -> Any:
    return np.array(functools.reduce(np.kron, [matrix] * count))


def hadamards(count: int) -> Any:
    return on_each(np.array([[1, 1], [1, -1]]) / np.sqrt(2), count)


def register_map(widths: Sequence[int], change: Callable[..., Sequence[int]]) -> Any:
    """`change` takes the value of each register and gives their new values, which wrap around."""
    sizes = [2**width for width in widths]
    matrix = np.zeros([np.prod(sizes)] * 2)
    for old in itertools.product(*map(range, sizes)):
        row, column = (np.ravel_multi_index(one, sizes, "wrap", "F") for one in (tuple(change(*old)), old))
        matrix[row, column] = 1
    return matrix


def moved_qubits(pattern: Sequence[int]) -> Any:
    """Qubit `pattern[k]` goes to place k."""
    return register_map([1] * len(pattern), lambda *bits: [bits[old] for old in pattern])


def ket(label: str) -> Any:
    signs = {"+": 1, "-": -1, "r": 1j, "l": -1j}
    parts = (np.array([1, signs[one]]) / np.sqrt(2) if one in signs else np.eye(2)[int(one)] for one in label)
    return functools.reduce(np.kron, parts)


def projector(vector: Any) -> Any:
    return np.outer(vector, np.conj(vector))


def letters_matrix(label: str) -> Any:
    """Of Paulis, and of projectors on their eigenstates."""
    return functools.reduce(np.kron, [pauli_matrix(one) if one in "IXYZ" else projector(ket(one)) for one in label])


def conjugated(matrix: Any, by: Any) -> Any:
    return by @ matrix @ dagger(by)


def kept_state(density: Any, qubits: Sequence[int]) -> Any:
    width = len(density).bit_length() - 1
    return reduced_state(density, [width - 1 - qubit for qubit in reversed(qubits)], width)


def bits_of_entropy(density: Any) -> float:
    return float(-sum(value * np.log2(value) for value in np.linalg.eigvalsh(density) if value > 1e-14))


def superoperator(kraus: Sequence[Any]) -> Any:
    """It acts on matrices that are stacked by columns."""
    return sum(np.kron(np.conj(one), one) for one in kraus)


def pauli_weights(matrix: Any) -> Any:
    """The trace of its product with each Pauli, in the order of their labels."""
    labels = itertools.product("IXYZ", repeat=len(matrix).bit_length() - 1)
    return np.array([np.trace(pauli_matrix("".join(label)) @ matrix) for label in labels])


def products(later: Sequence[Any], earlier: Sequence[Any], multiply: Any = np.matmul) -> list[Any]:
    return [multiply(one, other) for one in later for other in earlier]
