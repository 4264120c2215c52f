"""Errors that PennyLane raises on purpose."""

from __future__ import annotations

from qfuzz.targets.compiler import Refusal

REFUSALS = (
    Refusal("NotImplementedError", r"only supports gates acting on 1 or 2 qubits", ("transpile",)),
    Refusal("ValueError", r"^Not all wires present in coupling map", ("transpile",)),
    Refusal(
        "NotImplementedError", r"^Unable to translate mid circuit|does not support translating Cond", ("to_openqasm",)
    ),
    Refusal("DeviceError", r"cannot be used after other Operation", ("merge_amplitude_embedding",)),
    Refusal("QuantumFunctionError", r"^Operation \w+ (currently )?not supported"),  # by is_commuting
    Refusal("QuantumFunctionError", r"^Circuit has less qubits than the pattern"),
    Refusal("AdjointUndefinedError", r"adjoint of Pow operators only is well-defined for integer powers"),
)
