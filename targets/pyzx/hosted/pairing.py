"""Two PyZX circuits, for `assert_equivalent`."""

from __future__ import annotations

from pyzx import Circuit

from qfuzz.targets.pairing import Pairing


def pair(before: object, after: object) -> Pairing | None:
    if not (isinstance(before, Circuit) and isinstance(after, Circuit)):
        return None
    qubits = list(range(before.qubits))
    return Pairing(before, after, qubits, [], qubits, qubits, [])
