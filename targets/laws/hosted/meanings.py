"""Plain NumPy meanings for the laws of any compiler, and how values are compared. Reproducers carry copies of these.

In every matrix and state, the first letter or qubit is the most significant.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np


class Undefined(Exception):
    """The meaning has no value for these inputs, so the law says nothing of them."""


def where_defined(meaning: Callable[[], Any]) -> Any:
    try:
        return meaning()
    except Undefined:
        return None


def refuses(call: Callable[[], Any], kinds: Any = ValueError) -> bool:
    try:
        call()
    except kinds:
        return True
    return False


def agree(actual: Any, expected: Any, tolerance: float, phase: bool = True) -> bool:
    if isinstance(expected, Mapping):
        if not isinstance(actual, Mapping) or set(actual) != set(expected):
            return False
        actual, expected = [actual[key] for key in expected], list(expected.values())
    if isinstance(expected, (list, tuple)):
        is_as_long = isinstance(actual, (list, tuple, np.ndarray)) and len(actual) == len(expected)
        return is_as_long and all(agree(one, expected[at], tolerance, phase) for at, one in enumerate(actual))
    if np.asarray(expected).dtype.kind not in "fc" or np.asarray(actual).dtype.kind not in "biufc":
        return np.array_equal(actual, expected)
    if np.shape(actual) != np.shape(expected):
        return False
    turn = 1 if phase else np.exp(1j * np.angle(np.vdot(actual, expected)))
    return np.allclose(turn * np.asarray(actual), expected, 0, tolerance * np.max(np.abs(expected), initial=1))


def differences(actual: Any, expected: Any, tolerance: float, phase: bool = True) -> list[str]:
    if agree(actual, expected, tolerance, phase):
        return []
    with np.printoptions(precision=4, suppress=True, threshold=16):
        shown = [" ".join(str(value).split())[:200] for value in (actual, expected)]
    return [f"wrong value: {shown[0]} in place of {shown[1]}"]


def as_literal(value: Any) -> Any:
    """In Python's own types, and without the noise of rounding."""
    if isinstance(value, (np.ndarray, np.generic)):
        return as_literal(value.tolist())
    if isinstance(value, Mapping):
        return {as_literal(key): as_literal(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return type(value)(map(as_literal, value))
    if isinstance(value, (float, complex)):
        real, imaginary = round(value.real, 12) + 0, round(value.imag, 12)
        return complex(real, imaginary) if imaginary else real
    return value


def pauli_matrix(letters: str) -> Any:
    single = {"I": [[1, 0], [0, 1]], "X": [[0, 1], [1, 0]], "Y": [[0, -1j], [1j, 0]], "Z": [[1, 0], [0, -1]]}
    return functools.reduce(np.kron, [single[letter] for letter in letters], np.eye(1, dtype=complex))


def pauli_sum(terms: Sequence[tuple[str, complex]]) -> Any:
    return sum(weight * pauli_matrix(letters) for letters, weight in terms)


def dagger(matrix: Any) -> Any:
    return np.conj(matrix).T


def evolution(hermitian: Any, time: float) -> Any:
    """exp(-i time H)."""
    values, vectors = np.linalg.eigh(hermitian)
    return (vectors * np.exp(-1j * time * values)) @ dagger(vectors)


def embedded(matrix: Any, qubits: Sequence[int], width: int) -> Any:
    """The matrix on these of `width` qubits."""
    order = np.argsort([*qubits, *(qubit for qubit in range(width) if qubit not in qubits)])
    whole = np.kron(matrix, np.eye(2 ** (width - len(qubits)))).reshape([2] * 2 * width)
    return whole.transpose([*order, *(order + width)]).reshape(2**width, 2**width)


def reduced_state(density: Any, kept: Sequence[int], width: int) -> Any:
    """The partial trace over the other qubits."""
    columns = [width + qubit if qubit in kept else qubit for qubit in range(width)]
    left = [*kept, *(width + qubit for qubit in kept)]
    return np.einsum(density.reshape([2] * 2 * width), [*range(width), *columns], left).reshape(2 ** len(kept), -1)


def after_channel(kraus: Sequence[Any], density: Any) -> Any:
    return sum(one @ density @ dagger(one) for one in kraus)


def some_matrix(rows: int, columns: int, seed: int) -> Any:
    parts = np.random.RandomState(seed).normal(size=(2, rows, columns))
    return parts[0] + 1j * parts[1]


def some_unitary(size: int, seed: int) -> Any:
    return np.linalg.qr(some_matrix(size, size, seed))[0]


def some_state(size: int, seed: int) -> Any:
    return some_unitary(size, seed)[:, 0].copy()


def some_density(size: int, rank: int, seed: int) -> Any:
    root = some_matrix(size, rank, seed)
    return root @ dagger(root) / np.linalg.norm(root) ** 2


def some_kraus(size: int, count: int, seed: int) -> list[Any]:
    return list(np.linalg.qr(some_matrix(count * size, size, seed))[0].reshape(count, size, size))
