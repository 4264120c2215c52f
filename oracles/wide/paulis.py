"""Pauli transfer matrices: row P holds the expansion of U†PU, with the letters in the order IXYZ."""

from __future__ import annotations

import itertools
from functools import cache

import numpy as np

from qfuzz.program.gates import Matrix, pauli_matrix

LETTERS = "IXYZ"


@cache
def strings_on(width: int) -> list[str]:
    return ["".join(letters) for letters in itertools.product(LETTERS, repeat=width)]


@cache
def paulis_on(width: int) -> Matrix:
    return np.array([pauli_matrix(letters) for letters in strings_on(width)])


@cache
def one_qubit_rows(width: int) -> np.ndarray:
    """Those of X, Y and Z, for each wire."""
    return np.array([[letter << 2 * place for letter in (1, 2, 3)] for place in reversed(range(width))])


def transfers_of(matrices: Matrix) -> np.ndarray:
    count, size, _ = matrices.shape
    paulis = paulis_on(size.bit_length() - 1).reshape(size * size, -1)
    doubled = (matrices.conj()[:, :, None, :, None] * matrices[:, None, :, None, :]).reshape(count, size**2, size**2)
    return (paulis @ doubled @ paulis.conj().T).real / size
