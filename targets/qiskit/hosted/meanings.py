"""What Qiskit's objects mean, in plain NumPy. Qubit 0 and bit 0 are the least significant, as they are in Qiskit."""

from __future__ import annotations

from collections import Counter
from typing import Any

import numpy as np


def bit_rows(numbers: Any, width: int) -> Any:
    """The last axis holds the bits of each number."""
    return np.array(np.array(numbers, object)[..., None] >> np.arange(width, dtype=object) & 1, int)


def bit_strings(rows: Any) -> list[str]:
    return ["".join(map(str, row[::-1])) for row in rows.reshape(-1, rows.shape[-1])]


def tally(keys: Any) -> dict[Any, int]:
    return dict(Counter(keys))
