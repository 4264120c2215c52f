"""The input states on which programs are compared. Qubit `q` is bit `q` of an index."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from qfuzz.program.gates import Matrix

_ROOT = 0.5**0.5
ONE_QUBIT_STATES = {
    "0": (1, 0),
    "1": (0, 1),
    "+": (_ROOT, _ROOT),
    "-": (_ROOT, -_ROOT),
    "r": (_ROOT, 1j * _ROOT),
    "l": (_ROOT, -1j * _ROOT),
}


def free_indices(width: int, zeroed: int) -> np.ndarray:
    """The basis states in which no qubit of the mask `zeroed` is set."""
    return np.flatnonzero(np.arange(1 << width) & zeroed == 0)


def _random_inputs(width: int, zeroed: int) -> Matrix:
    free = free_indices(width, zeroed)
    states = np.zeros((min(2, len(free)), 1 << width), dtype=np.complex128)
    if len(free) == 1:
        states[0, free] = 1
    else:
        states[:, free] = np.random.default_rng(width).normal(size=(2, 2 * len(free))).view(np.complex128)
    return states / np.linalg.norm(states, axis=1, keepdims=True) / len(states) ** 0.5


_small_random_inputs = lru_cache(maxsize=256)(_random_inputs)


def random_inputs(width: int, zeroed: int) -> Matrix:
    """Up to two states, one a row, with a total weight of 1. Callers share them, and must not change them."""
    return (_small_random_inputs if width <= 12 else _random_inputs)(width, zeroed)


def further_input(width: int, zeroed: int, number: int) -> Matrix:
    """One row: a random state that is independent of `random_inputs`, and of those with other numbers."""
    free, state = free_indices(width, zeroed), np.zeros((1, 1 << width), dtype=np.complex128)
    state[0, free] = np.random.default_rng([width, number + 1]).normal(size=2 * len(free)).view(np.complex128)
    return state / np.linalg.norm(state)


def product_state(label: str) -> Matrix:
    """One row; `label[q]` is a key of `ONE_QUBIT_STATES`."""
    state = np.ones(1, dtype=np.complex128)
    for letter in label:
        state = np.outer(ONE_QUBIT_STATES[letter], state).ravel()
    return state[None]


def simple_labels(width: int, zeroed: int) -> Iterator[str]:
    """Product states to try as witnesses, the plainest first."""
    free = [qubit for qubit in range(width) if not zeroed >> qubit & 1]
    rng = random.Random(0)
    choices: list[tuple[str, ...]] = [("0",) * len(free), ("1",) * len(free), ("+",) * len(free)]
    choices += itertools.islice(itertools.product("01", repeat=len(free)), 32)
    choices += [tuple(rng.choices(letters, k=len(free))) for letters in ("01+", "01+-rl") for _ in range(12)]
    for choice in dict.fromkeys(choices):
        letters = dict(zip(free, choice, strict=True))
        yield "".join(letters.get(qubit, "0") for qubit in range(width))
