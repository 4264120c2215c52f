"""Steps for following every branch of a dynamic circuit with NumPy. Reproducers carry copies of them."""

from __future__ import annotations

from collections.abc import Sequence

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
