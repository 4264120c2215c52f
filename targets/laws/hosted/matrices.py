"""Gates as NumPy matrices, for the laws of compilers whose first qubit is the most significant."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from qfuzz.targets.laws.hosted.meanings import Undefined, dagger, evolution, pauli_matrix, pauli_sum


def tensor(*factors: Any) -> Any:
    return functools.reduce(np.kron, factors, np.eye(1))  # type: ignore[arg-type]


def in_turn(matrices: Iterable[Any], size: int) -> Any:
    return functools.reduce(lambda earlier, later: later @ earlier, matrices, np.eye(size, dtype=complex))


def placed_on(matrix: Any, wires: Sequence[int], width: int, levels: int = 2) -> Any:
    order = np.argsort([*wires, *(wire for wire in range(width) if wire not in wires)])
    whole = np.kron(matrix, np.eye(levels ** (width - len(wires)))).reshape([levels] * 2 * width)
    return whole.transpose([*order, *(order + width)]).reshape(levels**width, -1)


def turned(root: Any, exponent: float, shift: float = 0, order: int = 2) -> Any:
    """A power of a matrix whose `order`-th power is the identity. Its eigenvalues count from 0 to 2 half-turns."""
    total = 0j * root
    for level, power in itertools.product(range(order), repeat=2):
        half_turns = exponent * (2 * level / order + shift) - 2 * level * power / order
        total += np.exp(1j * np.pi * half_turns) * np.linalg.matrix_power(root, power) / order
    return total


def controlled_on(matrix: Any, active: Iterable[Sequence[int]], shape: Sequence[int]) -> Any:
    chosen = np.zeros(shape)
    for values in active:
        chosen[tuple(values)] = 1
    return np.kron(np.diag(chosen.ravel()), matrix) + np.kron(np.diag(1 - chosen.ravel()), np.eye(len(matrix)))


def controlled_pauli(letter: str, count: int) -> Any:
    return controlled_on(pauli_matrix(letter), [[1] * count], [2] * count)


def wire_permutation(ends: Sequence[int]) -> Any:
    size = 2 ** len(ends)
    return np.moveaxis(np.eye(size).reshape([2] * len(ends) + [size]), range(len(ends)), ends).reshape(size, size)


def phased_fsim(theta: float, zeta: float = 0, chi: float = 0, gamma: float = 0, phi: float = 0) -> Any:
    matrix = np.diag([1, 0, 0, np.exp(-2j * gamma - 1j * phi)])
    stay, swap = np.cos(theta) * np.exp(-1j * zeta), -1j * np.sin(theta) * np.exp(1j * chi)
    matrix[1:3, 1:3] = np.exp(-1j * gamma) * np.array([[stay, swap], [-np.conj(swap), np.conj(stay)]])
    return matrix


def interaction(coefficients: Sequence[float]) -> Any:
    return evolution(pauli_sum(list(zip(("XX", "YY", "ZZ"), coefficients))), -1)


def vanishes(difference: Any) -> bool:
    """Says nothing near the tolerances that Cirq uses."""
    size = np.max(np.abs(difference), initial=0)
    if 1e-10 < size < 1e-3:
        raise Undefined
    return bool(size <= 1e-10)


def phase_aligned(matrix: Any, other: Any) -> Any:
    return matrix * np.exp(1j * np.angle(np.vdot(matrix, other)))


def pauli_weights(matrix: Any) -> dict[str, complex]:
    labels = map("".join, itertools.product("IXYZ", repeat=len(matrix).bit_length() - 1))
    weights = {label: np.vdot(pauli_matrix(label), matrix) / len(matrix) for label in labels}
    return {label: weight for label, weight in weights.items() if abs(weight) > 1e-7}


def generator_images(matrix: Any) -> list[Any]:
    """What a unitary makes of each X, and then of each Z."""
    width = len(matrix).bit_length() - 1
    generators = [placed_on(pauli_matrix(letter), [wire], width) for letter in "XZ" for wire in range(width)]
    return [matrix @ one @ dagger(matrix) for one in generators]


def is_clifford(matrix: Any) -> bool:
    return all(max(map(abs, pauli_weights(image).values())) > 1 - 1e-7 for image in generator_images(matrix))


def pure(state: Any) -> Any:
    return np.outer(state, np.conj(state))


def edited(value: Any, edits: Iterable[Any]) -> Any:
    for edit in edits:
        value = edit(value)
    return value
