"""What a reproducer needs of PyZX. Its circuits are unitary and hold no symbols, so two functions do."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from qfuzz.targets.host.branches import apply


def wires_of(circuit: Any) -> list[int]:
    return list(range(circuit.qubits))


def unitary(circuit: Any, wires: Sequence[int]) -> Any:
    """Gate by gate, each by its own ZX diagram, since the tensor of a whole circuit can be huge."""
    size = 2 ** len(wires)
    matrix = np.eye(size).reshape((2,) * len(wires) + (size,))
    for gate in circuit.to_basic_gates().gates:
        operands = [getattr(gate, name) for name in ("control", "target") if hasattr(gate, name)]
        alone = type(circuit)(len(operands))
        alone.add_gate(gate.reposition({qubit: place for place, qubit in enumerate(operands)}))
        matrix = apply(alone.to_matrix(), [list(wires).index(qubit) for qubit in operands], matrix)
    return matrix.reshape(size, size)
