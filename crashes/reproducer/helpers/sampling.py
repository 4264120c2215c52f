"""The steps of a proof that a simulator's counts are wrong. Reproducers carry copies; they need NumPy alone."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np


def outcome_chances(branches: Any, wires: list[Any], qubits: Sequence[Any], bits: Sequence[Any]) -> dict[str, float]:
    """The probability of each value of the bits, followed by the qubits measured at the end."""
    chances: dict[str, float] = {}
    for values, state in branches:
        record = "".join(str(int(values.get(bit, 0))) for bit in bits)
        for digits in np.argwhere(abs(state) > 1e-9):
            outcome = record + "".join(str(digits[wires.index(qubit)]) for qubit in qubits)
            chances[outcome] = chances.get(outcome, 0) + abs(state[tuple(digits)]) ** 2
    return chances


def shares(counts: dict[str, int]) -> dict[str, float]:
    shots = sum(counts.values())
    return {outcome: count / shots for outcome, count in counts.items()}


def counts_differ(actual: Callable[[int], Any], expected: Callable[[int], Any], shots: int, tolerance: float) -> bool:
    """One sample picks the outcomes that seem too frequent, and a second one counts them.

    By Chernoff's bound, a right simulator is called wrong less than once in 100 million runs.
    """
    seen, due = actual(100_000_000), expected(200_000_000)
    event = [outcome for outcome in seen if seen[outcome] > due.get(outcome, 0)]
    seen, due = actual(300_000_000), expected(400_000_000)
    for outcome in sorted({*seen, *due}, key=lambda outcome: -abs(seen.get(outcome, 0) - due.get(outcome, 0)))[:8]:
        print(f"outcome {outcome}: {due.get(outcome, 0):.4f} expected, {seen.get(outcome, 0):.4f} seen")
    high, low = (min(1, sum(side.get(outcome, 0) for outcome in event)) for side in (seen, due))
    middle = (high + low) / 2

    def surprise(share: float, chance: float) -> float:
        return shots * sum(p * np.log(p / q) for p, q in ((share, chance), (1 - share, 1 - chance)) if p > 0)

    if high - low <= tolerance:
        return False
    return min(surprise(high, middle + tolerance / 2), surprise(low, middle - tolerance / 2)) > 20
