"""Errors that Cirq raises on purpose."""

from __future__ import annotations

from qfuzz.targets.compiler import Refusal

REFUSALS = (
    Refusal("ValueError", r"Input circuit must only have ops that act on 1 or 2 qubits", ("RouteCQC",)),
    Refusal("ValueError", r"Intermediate measurements on three or more qubits", ("RouteCQC",)),
    Refusal("ValueError", r"cannot be decomposed into exactly \d sqrt-iSWAP gates"),
    Refusal("ValueError", r"Cannot output operation as QASM", ("Circuit.to_qasm",)),
    Refusal("ValueError", r"QASM is defined only for|QASM 2.0 does not support multiple", ("Circuit.to_qasm",)),
)
