"""The NumPy steps of a reproducer's proof. They are copied into it, and share no code with the reference."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np


def logical_part(matrix: Any, wires: list[Any], initial: Sequence[Any], final: Sequence[Any]) -> Any:
    """The matrix from the input's qubits where they start to where they end; other wires start and end in |0>."""
    count, spare = len(wires), len(wires) - len(initial)
    rows, columns = ([wires.index(w) for w in [*(w for w in wires if w not in own), *own]] for own in (final, initial))
    tensor = matrix.reshape([2] * (2 * count)).transpose(rows + [count + column for column in columns])
    size = 2 ** (count - spare)
    return tensor.reshape(2**count, 2**count)[:size, :size]


def distance_up_to_phase(expected: Any, actual: Any) -> float:
    phase = np.exp(1j * np.angle(np.vdot(expected, actual)))
    return float(np.linalg.norm(actual - phase * expected, 2))


def product_state(letters: str) -> Any:
    """One axis for each qubit; r and l are the eigenstates of Y."""
    states = {"0": [1, 0], "1": [0, 1], "+": [1, 1], "-": [1, -1], "r": [1, 1j], "l": [1, -1j]}
    state = np.ones((), dtype=complex)
    for letter in letters:
        state = np.multiply.outer(state, np.array(states[letter]))
    return state / np.linalg.norm(state)


def on_wires(state: Any, wires: list[Any]) -> Any:
    """The state on the first wires, and |0> on the rest."""
    for _ in wires[state.ndim :]:
        state = np.multiply.outer(state, [1, 0])
    return state


def states_by_result(branches: Any, result_bits: Sequence[Any], wires: list[Any], own: Sequence[Any]) -> dict[str, Any]:
    """For each value of the bits, the unnormalised density matrix left on the qubits `own`, with the others in |0>."""
    order = [wires.index(wire) for wire in [*(wire for wire in wires if wire not in own), *own]]
    found: dict[str, Any] = {}
    for values, state in branches:
        result = "".join(str(int(values.get(bit, 0))) for bit in result_bits)
        vector = state.transpose(order).ravel()[: 2 ** len(own)]
        found[result] = found.get(result, 0) + np.outer(vector, vector.conj())
    return found


def probabilities(branches: Any, result_bits: Sequence[Any]) -> dict[str, float]:
    found: dict[str, float] = {}
    for values, state in branches:
        result = "".join(str(int(values.get(bit, 0))) for bit in result_bits)
        found[result] = found.get(result, 0) + float(np.linalg.norm(state)) ** 2
    return found


def difference_by_result(expected: dict[str, Any], actual: dict[str, Any]) -> float:
    """Prints each result's probability on both sides, and sums how far they differ."""
    total = 0.0
    for result in sorted({*expected, *actual}):
        before, after = (np.atleast_2d(side.get(result, 0)) for side in (expected, actual))
        gap = float(np.linalg.norm(before - after))
        chances = f"probability {np.trace(before).real:.4f} before, {np.trace(after).real:.4f} after"
        print(f"bits {result or '(none)'}: {chances}; difference {gap:.3g}")
        total += gap
    return total
