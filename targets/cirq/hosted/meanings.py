"""What Cirq's gates, channels and matrices mean, in plain NumPy. The first qubit is the most significant."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from qfuzz.targets.laws.hosted.matrices import in_turn, interaction, pauli_weights, placed_on, tensor, turned
from qfuzz.targets.laws.hosted.meanings import dagger, pauli_matrix


def phased_x(exponent: float, axis: float, shift: float = 0) -> Any:
    frame = turned(pauli_matrix("Z"), axis)
    return frame @ turned(pauli_matrix("X"), exponent, shift) @ dagger(frame)


def kak_product(parts: Any) -> Any:
    after, before = (
        np.kron(*pair) for pair in (parts.single_qubit_operations_after, parts.single_qubit_operations_before)
    )
    return parts.global_phase * after @ interaction(parts.interaction_coefficients) @ before


def local_invariants(matrix: Any) -> Any:
    """Makhlin's, which two two-qubit gates share if one-qubit gates turn one into the other."""
    square = matrix @ pauli_matrix("YY") @ matrix.T @ pauli_matrix("YY")
    return np.array([np.trace(square) ** 2, np.trace(square @ square)]) / np.linalg.det(matrix)


def is_canonical(vector: Sequence[float]) -> bool:
    x, y, z = vector
    return bool(np.all(np.diff([abs(z), y, x, np.pi / 4]) > -1e-8))


def fourier(width: int) -> Any:
    return np.fft.ifft(np.eye(2**width), norm="ortho")


def trace_distance(matrix: Any) -> float:
    """The most by which a unitary moves any state."""
    angles = np.sort(np.angle(np.linalg.eigvals(matrix)))
    arc = 2 * np.pi - np.diff([*angles, angles[0] + 2 * np.pi]).max()
    return float(np.sin(min(arc, np.pi) / 2))


def superoperator(operators: Iterable[Any]) -> Any:
    return sum(np.kron(one, np.conj(one)) for one in operators)


def weighted(pairs: Iterable[tuple[float, Any]]) -> list[Any]:
    """The Kraus operators of a mixture."""
    return [np.sqrt(max(chance, 0)) * matrix for chance, matrix in pairs]


def pauli_noise(chances: dict[str, float]) -> list[Any]:
    """What is left over goes to the identity."""
    rest = 1 - sum(chances.values()), np.eye(2 ** len(next(iter(chances))))
    return weighted([rest, *((chance, pauli_matrix(label)) for label, chance in chances.items())])


def depolarizing(chance: float, width: int) -> list[Any]:
    labels = list(map("".join, itertools.product("IXYZ", repeat=width)))[1:]
    return pauli_noise(dict.fromkeys(labels, chance / len(labels)))


def damping(gamma: float, towards_zero: float = 1) -> list[Any]:
    down = [np.diag([1, np.sqrt(1 - gamma)]), np.array([[0, np.sqrt(gamma)], [0, 0]])]
    return weighted([*((towards_zero, one) for one in down), *((1 - towards_zero, one[::-1, ::-1]) for one in down)])


def preparing(state: Any) -> list[Any]:
    return [np.outer(state, row) for row in np.eye(len(state))]


def pauli_group(matrices: Iterable[Any]) -> list[str]:
    """The labels of all products of these Pauli strings."""
    matrices = list(matrices)
    subsets = (itertools.compress(matrices, chosen) for chosen in itertools.product([0, 1], repeat=len(matrices)))
    return sorted({label for subset in subsets for label in pauli_weights(in_turn(subset, len(matrices[0])))})


def collapsed(state: Any, wires: Sequence[int], digits: Sequence[int], collapse: bool = True, levels: int = 2) -> Any:
    width = round(np.log(len(state)) / np.log(levels))
    part = placed_on(tensor(*(np.diag(np.eye(levels)[int(digit)]) for digit in digits)), wires, width, levels) @ state
    if np.linalg.norm(part) < 1e-7:
        return "the state cannot give this result"
    return part / np.linalg.norm(part) if collapse else state
