"""NumPy steps on states, such as those that follow a circuit's branches. Reproducers carry copies of them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np


def apply(matrix: np.ndarray, axes: Sequence[int], state: np.ndarray) -> np.ndarray:
    """Applies a gate whose most significant qubit is axes[0]."""
    count = len(axes)
    gate = np.asarray(matrix).reshape((2,) * (2 * count))
    return np.moveaxis(np.tensordot(gate, state, (list(range(count, 2 * count)), list(axes))), range(count), axes)


def outcomes(axis: int, state: np.ndarray, reset: bool = False) -> list[tuple[int, np.ndarray]]:
    """Each possible result of measuring one qubit, with the unnormalised state that it leaves."""
    results = []
    for outcome in (0, 1):
        projector = np.zeros((2, 2))
        projector[0 if reset else outcome, outcome] = 1
        part = apply(projector, [axis], state)
        if np.linalg.norm(part) > 1e-5:  # also ends loops that repeat until success
            results.append((outcome, part))
    return results


def state_on(vector: Any, order: Sequence[Any], wires: Sequence[Any]) -> Any:
    """A state on `order`, rearranged for `wires`; the first is most significant. A qubit that one lacks is in |0>."""
    state = np.asarray(vector, dtype=complex).reshape([2] * len(order))
    state = state[tuple(slice(None) if wire in wires else 0 for wire in order)]
    held = [wire for wire in order if wire in wires]
    for wire in wires:
        if wire not in held:
            state, held = np.multiply.outer(state, [1, 0]), [*held, wire]
    return state.transpose([held.index(wire) for wire in wires]).ravel()
