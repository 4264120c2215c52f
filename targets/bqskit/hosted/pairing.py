"""Two BQSKit circuits, for `assert_equivalent`. A circuit does not record its mappings, so the caller gives them."""

from __future__ import annotations

from bqskit import Circuit

from qfuzz.targets.bqskit.hosted.toolkit import gates_of
from qfuzz.targets.pairing import Pairing


def pair(before: object, after: object) -> Pairing | None:
    if not (isinstance(before, Circuit) and isinstance(after, Circuit)):
        return None
    qubits = list(range(before.num_qudits))
    bits = sorted({bit for gate, _, _ in gates_of(before) for bit in getattr(gate, "measurements", {}).values()})
    return Pairing(before, after, qubits, bits, qubits, qubits, bits, places=range(after.num_qudits))
