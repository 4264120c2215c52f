"""What a template is known to compute, and the mathematics that the families share.

Answers are computed on demand, since only tests ask for them. In a vector the first qubit is the most significant.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Vector: TypeAlias = NDArray[Any]
LazyVector: TypeAlias = Callable[[], Vector]


@dataclass(frozen=True)
class State:
    """The state of all qubits after a run from zeros, up to a global phase."""

    amplitudes: LazyVector


@dataclass(frozen=True)
class Outcomes:
    """The probability of each number in `bits`, whose first is the most significant, after a run from zeros."""

    bits: tuple[int, ...]
    probabilities: LazyVector


Answer: TypeAlias = State | Outcomes

HADAMARD = np.array([[1, 1], [1, -1]]) / np.sqrt(2)


def digits(number: int, width: int) -> tuple[int, ...]:
    """Binary digits, the most significant first."""
    return tuple(number >> place & 1 for place in reversed(range(width)))


def tabulate(width: int, function: Callable[[tuple[int, ...]], complex]) -> Vector:
    """The function's value at the digits of each basis state."""
    return np.array([function(digits(index, width)) for index in range(1 << width)])


def sparse(width: int, entries: Mapping[int, complex]) -> Vector:
    return np.array([entries.get(index, 0) for index in range(1 << width)])


def tensor(factors: Iterable[Vector]) -> Vector:
    return functools.reduce(np.kron, factors)


def mapped(state: Vector, width: int, function: Callable[[int], int]) -> Vector:
    """The state on `width` qubits that results from sending each basis state through a one-to-one function."""
    return sparse(width, {function(index): amplitude for index, amplitude in enumerate(state)})


def fourier(state: Vector) -> Vector:
    return np.fft.ifft(state, norm="ortho")


def spread(letters: str, positions: Sequence[int], width: int) -> str:
    """The Pauli string on `width` qubits that has these letters at these positions."""
    placed = dict(zip(positions, letters, strict=True))
    return "".join(placed.get(position, "I") for position in range(width))
