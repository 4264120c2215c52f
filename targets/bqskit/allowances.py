"""The errors that BQSKit allows itself. It keeps no global phase."""

from __future__ import annotations

from qfuzz.targets.contract import UP_TO_PHASE, Allowance

INSTANTIATION = Allowance(
    4e-4,
    "documented",
    "a block is accepted once 1 - |tr(U†V)| / N is below 1e-8, which on three qubits allows a distance of √(2N·1e-8)",
)
APPROXIMATE = UP_TO_PHASE.allowing(INSTANTIATION)
