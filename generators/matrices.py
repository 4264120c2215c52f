"""Unitary matrices and states: generic ones, and the structured and degenerate ones that trip decompositions."""

from __future__ import annotations

import cmath
import math
import random
from collections.abc import Callable

import numpy as np

from qfuzz.generators.angles import generic_angle, grid_angle, special_angle, tiny_offset
from qfuzz.program.form import NO_DATA
from qfuzz.program.gates import GATES, Matrix, pauli_matrix, rotation
from qfuzz.program.library import LIBRARY, embed, with_controls

_FIXED_WIDTH = {width: [spec for spec in GATES.values() if spec.num_qubits == width] for width in (1, 2, 3)}


def shuffled(rng: random.Random, count: int) -> list[int]:
    return rng.sample(range(count), count)


def pauli_letters(rng: random.Random, width: int) -> str:
    return "".join(rng.choices(rng.choice(("IXYZ", "IXYZ", "XYZ", "IZ", "Z", "XY", "IIY")), k=width))


def _gaussian(rng: random.Random, count: int, real: bool) -> Matrix:
    return np.array([complex(rng.gauss(), 0 if real else rng.gauss()) for _ in range(count)])


def _generic(rng: random.Random, width: int, real: bool = False) -> Matrix:
    basis, triangle = np.linalg.qr(_gaussian(rng, 4**width, real).reshape(1 << width, -1))
    return basis * (triangle.diagonal() / abs(triangle.diagonal()))


def _diagonal(rng: random.Random, width: int) -> Matrix:
    angle = rng.choice((special_angle, grid_angle, generic_angle))
    return np.diag([cmath.exp(1j * angle(rng)) for _ in range(1 << width)])


def _permutation(rng: random.Random, width: int) -> Matrix:
    return np.eye(1 << width, dtype=np.complex128)[shuffled(rng, 1 << width)]


def _tensor_product(rng: random.Random, width: int) -> Matrix:
    if width == 1:
        return _named_gate(rng, 1)
    left = rng.randint(1, width - 1)
    return np.asarray(np.kron(draw_unitary(rng, left), draw_unitary(rng, width - left)), dtype=np.complex128)


def _controlled(rng: random.Random, width: int) -> Matrix:
    values = [rng.choice((1, 1, 0)) for _ in range(rng.randint(min(1, width - 1), width - 1))]
    return embed(with_controls(draw_unitary(rng, width - len(values)), values), shuffled(rng, width), width)


def _named_gate(rng: random.Random, width: int) -> Matrix:
    spec = rng.choice(_FIXED_WIDTH[min(width, 3)])
    matrix = spec.matrix(*(grid_angle(rng) for _ in spec.params))
    return matrix if spec.num_qubits == width else embed(matrix, rng.sample(range(width), spec.num_qubits), width)


def _repeated_eigenvalues(rng: random.Random, width: int) -> Matrix:
    basis = _generic(rng, width)
    eigenvalues = rng.choices([cmath.exp(1j * grid_angle(rng)) for _ in range(2)], k=1 << width)
    return (basis * eigenvalues) @ basis.conj().T


def _near_identity(rng: random.Random, width: int) -> Matrix:
    return rotation(pauli_matrix(pauli_letters(rng, width)))(tiny_offset(rng))


_UNITARY_KINDS: tuple[Callable[[random.Random, int], Matrix], ...] = (
    _generic,
    _generic,
    lambda rng, width: _generic(rng, width, real=True),
    _diagonal,
    _permutation,
    lambda rng, width: _permutation(rng, width) @ _diagonal(rng, width),
    _tensor_product,
    _tensor_product,
    _controlled,
    _controlled,
    _named_gate,
    lambda rng, width: _named_gate(rng, width) @ _tensor_product(rng, width),
    _repeated_eigenvalues,
    lambda rng, width: LIBRARY["qft"].matrix(width, NO_DATA, ()),
    lambda rng, width: pauli_matrix(pauli_letters(rng, width)),
    lambda rng, width: _near_identity(rng, width) if rng.random() < 0.5 else pauli_matrix("I" * width),
)


def draw_unitary(rng: random.Random, width: int) -> Matrix:
    matrix = rng.choice(_UNITARY_KINDS)(rng, width)
    return matrix * cmath.exp(1j * grid_angle(rng)) if rng.random() < 0.15 else matrix


def _basis_state(rng: random.Random, width: int) -> Matrix:
    return np.eye(1 << width, dtype=np.complex128)[rng.randrange(1 << width)]


def _label_state(rng: random.Random, width: int) -> Matrix:
    """A product of the eigenstates of X, Y and Z."""
    amplitudes: list[complex] = [1]
    for _ in range(width):
        factor = rng.choice(((1, 0), (0, 1), (1, 1), (1, -1), (1, 1j), (1, -1j)))
        amplitudes = [left * right for left in amplitudes for right in factor]
    return np.array(amplitudes, dtype=np.complex128)


def _sparse_state(rng: random.Random, width: int) -> Matrix:
    state = np.zeros(1 << width, dtype=np.complex128)
    for _ in range(rng.randint(1, 3)):
        state[rng.randrange(1 << width)] = rng.choice((1, 1, -1, 1j, cmath.exp(1j * generic_angle(rng))))
    return state


_STATE_KINDS: tuple[Callable[[random.Random, int], Matrix], ...] = (
    _basis_state,
    _basis_state,
    _label_state,
    _sparse_state,
    lambda rng, width: _gaussian(rng, 1 << width, real=True),
    lambda rng, width: _gaussian(rng, 1 << width, real=False),
)


def draw_state(rng: random.Random, width: int) -> Matrix:
    state = rng.choice(_STATE_KINDS)(rng, width)
    return state / math.sqrt(np.vdot(state, state).real)
