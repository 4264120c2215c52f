"""Library objects: gates of any width, given by data. Each matrix follows from the definition in its docstring.

As for every gate, the first qubit is the most significant in the matrix, and so in every table of data that is indexed
by basis state. The numbers of the arithmetic objects have their least significant qubit first. Matrices in data are
flat, row by row. An object that is defined on some inputs only maps the others to zero.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from qfuzz.program.form import Data
from qfuzz.program.gates import GATES, ITSELF, NEGATED, InverseRule, Matrix, pauli_matrix, rotation

Builder: TypeAlias = Callable[[int, Data, Sequence[float]], Matrix]


@dataclass(frozen=True)
class LibrarySpec:
    """`matrix` takes the width, the data and the angles. `zeroed` gives the operands that must be in |0>."""

    name: str
    matrix: Builder
    num_params: int
    has_phase: bool
    zeroed: Callable[[int], range]
    inverse: InverseRule


LIBRARY: dict[str, LibrarySpec] = {}

# `mcx` and its kin apply this gate to their last qubit where the others hold data["values"].
MULTI_CONTROLLED = {"mcx": "x", "mcy": "y", "mcz": "z", "mcp": "p", "mcrx": "rx", "mcry": "ry", "mcrz": "rz"}


def _object(
    num_params: int = 0,
    has_phase: bool = True,
    zeroed: Callable[[int], range] = lambda width: range(0),
    inverse: InverseRule = None,
) -> Callable[[Builder], Builder]:
    def register(matrix: Builder) -> Builder:
        LIBRARY[matrix.__name__] = LibrarySpec(matrix.__name__, matrix, num_params, has_phase, zeroed, inverse)
        return matrix

    return register


def flat(matrix: object) -> tuple[complex, ...]:
    """A matrix or vector as data."""
    return tuple(np.asarray(matrix, dtype=np.complex128).ravel().tolist())


def square(entries: Sequence[complex]) -> Matrix:
    size = math.isqrt(len(entries))
    return np.array(entries, dtype=np.complex128).reshape(size, size)


def embed(matrix: Matrix, qubits: Sequence[int], width: int) -> Matrix:
    """The matrix on `width` qubits that applies `matrix` to some of them."""
    rest = [qubit for qubit in range(width) if qubit not in qubits]
    axes = np.argsort([*qubits, *rest])
    tensor = np.kron(matrix, np.eye(1 << len(rest))).reshape((2,) * (2 * width))
    return tensor.transpose([*axes, *(axes + width)]).reshape(1 << width, 1 << width).astype(np.complex128)


def _block_diagonal(blocks: Sequence[Matrix]) -> Matrix:
    size = len(blocks[0])
    result = np.zeros((size * len(blocks), size * len(blocks)), dtype=np.complex128)
    for index, block in enumerate(blocks):
        result[index * size : (index + 1) * size, index * size : (index + 1) * size] = block
    return result


def _classical(sizes: Sequence[int], function: Callable[..., Sequence[int] | None]) -> Matrix:
    """The matrix of a function on numbers of these sizes, which returns None outside its domain."""
    width = sum(sizes)
    result = np.zeros((1 << width, 1 << width), dtype=np.complex128)
    starts = [sum(sizes[:index]) for index in range(len(sizes))]
    for column in range(1 << width):
        text = f"{column:0{width}b}"
        outputs = function(
            *(int(text[start : start + size][::-1], 2) for start, size in zip(starts, sizes, strict=True))
        )
        if outputs is not None:
            parts = (f"{value % (1 << size):0{size}b}"[::-1] for value, size in zip(outputs, sizes, strict=True))
            result[int("".join(parts), 2), column] = 1
    return result


def _from_zero(amplitudes: Sequence[complex]) -> Matrix:
    result = np.zeros((len(amplitudes), len(amplitudes)), dtype=np.complex128)
    result[:, 0] = amplitudes
    return result


@_object()
def unitary(width: int, data: Data, params: Sequence[float]) -> Matrix:
    """data: `matrix`."""
    return square(data["matrix"])


@_object()
def diagonal(width: int, data: Data, params: Sequence[float]) -> Matrix:
    """Multiplies basis state k by exp(i phases[k]). data: `phases`."""
    return np.diag(np.exp(1j * np.array(data["phases"])))


@_object()
def permutation(width: int, data: Data, params: Sequence[float]) -> Matrix:
    """Operand k receives the state of operand pattern[k]. data: `pattern`."""
    return _classical([1] * width, lambda *bits: [bits[source] for source in data["pattern"]])


@_object()
def basis_permutation(width: int, data: Data, params: Sequence[float]) -> Matrix:
    """Sends basis state k to images[k]. data: `images`."""
    return np.eye(1 << width, dtype=np.complex128)[:, list(data["images"])]


@_object()
def linear_function(width: int, data: Data, params: Sequence[float]) -> Matrix:
    """Operand k receives the parity of the operands marked in rows[k]. data: `rows`, an invertible 0/1 matrix."""
    return _classical([1] * width, lambda *bits: [int(np.dot(row, bits)) for row in data["rows"]])


@_object(has_phase=False)
def clifford(width: int, data: Data, params: Sequence[float]) -> Matrix:
    """The tableau of a circuit. data: `gates`, pairs of a name (h, s, sdg, x, y, z, cx, cz, swap) and operands."""
    result = np.eye(1 << width, dtype=np.complex128)
    for name, qubits in data["gates"]:
        result = embed(GATES[name].matrix(), qubits, width) @ result
    return result


@_object(inverse=ITSELF)
def pauli(width: int, data: Data, params: Sequence[float]) -> Matrix:
    """data: `letters`, one of I, X, Y and Z for each operand."""
    return pauli_matrix(data["letters"])


@_object(num_params=1, inverse=NEGATED)
def pauli_rotation(width: int, data: Data, params: Sequence[float]) -> Matrix:
    """exp(-i θ P / 2). data: `letters`."""
    return rotation(pauli_matrix(data["letters"]))(params[0])


@_object(num_params=1, inverse=NEGATED)
def pauli_evolution(width: int, data: Data, params: Sequence[float]) -> Matrix:
    """exp(-i t Σ c P). data: `terms`, pairs of letters P and a real c. The terms commute."""
    result = np.eye(1 << width, dtype=np.complex128)
    for letters, coefficient in data["terms"]:
        result = rotation(pauli_matrix(letters))(2 * coefficient * params[0]) @ result
    return result


@_object(num_params=2, inverse=NEGATED)
def nphasedx(width: int, data: Data, params: Sequence[float]) -> Matrix:
    """The gate r(θ, φ) on every operand."""
    result = np.eye(1, dtype=np.complex128)
    for _ in range(width):
        result = np.kron(result, GATES["r"].matrix(*params)).astype(np.complex128)
    return result


@_object(has_phase=False, zeroed=range)
def state_preparation(width: int, data: Data, params: Sequence[float]) -> Matrix:
    """Takes |0…0> to a state. data: `amplitudes`."""
    return _from_zero(data["amplitudes"])


@_object(has_phase=False)
def initialize(width: int, data: Data, params: Sequence[float]) -> Matrix:
    """Resets its operands, and then prepares a state with this matrix. data: `amplitudes`."""
    return _from_zero(data["amplitudes"])


@_object(has_phase=False, zeroed=range)
def uniform_superposition(width: int, data: Data, params: Sequence[float]) -> Matrix:
    """Takes |0…0> to the even sum of the first `count` basis states. data: `count`."""
    return _from_zero([(index < data["count"]) / math.sqrt(data["count"]) for index in range(1 << width)])


@_object()
def multiplexor(width: int, data: Data, params: Sequence[float]) -> Matrix:
    """Applies matrices[k] to the last operand where the others are in basis state k. data: `matrices`."""
    return _block_diagonal([square(matrix) for matrix in data["matrices"]])


@_object()
def multiplexed_rotation(width: int, data: Data, params: Sequence[float]) -> Matrix:
    """A multiplexor of rotations. data: `axis` (x, y or z) and `angles`."""
    return _block_diagonal([GATES["r" + data["axis"]].matrix(angle) for angle in data["angles"]])


@_object()
def mcmt(width: int, data: Data, params: Sequence[float]) -> Matrix:
    """Applies a one-qubit gate to each further operand where the leading ones hold `values`.

    data: `gate` (a name without parameters) and `values`.
    """
    target = np.eye(1, dtype=np.complex128)
    for _ in range(width - len(data["values"])):
        target = np.kron(target, GATES[data["gate"]].matrix()).astype(np.complex128)
    return with_controls(target, data["values"])


@_object()
def qft(width: int, data: Data, params: Sequence[float]) -> Matrix:
    """The discrete Fourier transform: entry (j, k) is exp(2πi jk / N) / √N."""
    index = np.arange(1 << width)
    return np.exp(2j * np.pi * np.outer(index, index) / (1 << width)).astype(np.complex128) / math.sqrt(1 << width)


@_object(num_params=1, inverse=NEGATED)
def phase_gradient(width: int, data: Data, params: Sequence[float]) -> Matrix:
    """Multiplies basis state k by exp(2i θ k / N)."""
    return np.diag(np.exp(2j * params[0] * np.arange(1 << width) / (1 << width)))


@_object()
def modular_adder(width: int, data: Data, params: Sequence[float]) -> Matrix:
    """a, b → a, a + b, on two numbers of one size."""
    return _classical([width // 2] * 2, lambda a, b: (a, a + b))


@_object(zeroed=lambda width: range(width - 1, width))
def half_adder(width: int, data: Data, params: Sequence[float]) -> Matrix:
    """a, b, 0 → a, a + b, where the last operand takes the carry."""
    size = width // 2
    return _classical([size, size + 1], lambda a, b: None if b >> size else (a, a + b))


@_object(zeroed=lambda width: range(width // 2, width))
def multiplier(width: int, data: Data, params: Sequence[float]) -> Matrix:
    """a, b, 0 → a, b, a · b, where the product has twice the size of a factor."""
    size = width // 4
    return _classical([size, size, 2 * size], lambda a, b, product: None if product else (a, b, a * b))


@_object(zeroed=lambda width: range(width - 1, width))
def comparator(width: int, data: Data, params: Sequence[float]) -> Matrix:
    """a, 0 → a, (a ≥ value), or (a < value) without `geq`. data: `value` and `geq`."""
    return _classical([width - 1, 1], lambda a, flag: None if flag else (a, int((a >= data["value"]) == data["geq"])))


@_object(inverse=ITSELF)
def bit_oracle(width: int, data: Data, params: Sequence[float]) -> Matrix:
    """Flips the last operand where the others are in a basis state k with table[k] = 1. data: `table`."""
    return _block_diagonal([pauli_matrix("IX"[entry]) for entry in data["table"]])


@_object(inverse=ITSELF)
def phase_oracle(width: int, data: Data, params: Sequence[float]) -> Matrix:
    """Negates each basis state k with table[k] = 1. data: `table`."""
    return np.diag(1 - 2 * np.array(data["table"], dtype=np.complex128))


def with_controls(matrix: Matrix, values: Sequence[int]) -> Matrix:
    """`matrix` on the trailing qubits, where the leading ones hold these values."""
    size = len(matrix)
    start = size * sum(value << place for place, value in enumerate(reversed(values)))
    result = np.eye(size << len(values), dtype=np.complex128)
    result[start : start + size, start : start + size] = matrix
    return result


def _multi_controlled(name: str, base: str) -> LibrarySpec:
    def matrix(width: int, data: Data, params: Sequence[float]) -> Matrix:
        return with_controls(GATES[base].matrix(*params), data["values"])

    return LibrarySpec(name, matrix, len(GATES[base].params), True, lambda width: range(0), GATES[base].inverse)


LIBRARY.update({name: _multi_controlled(name, base) for name, base in MULTI_CONTROLLED.items()})
