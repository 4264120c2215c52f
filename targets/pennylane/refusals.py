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
    Refusal("QuantumFunctionError", r"^Operation .* not supported"),  # by is_commuting
    Refusal("TypeError", r"consist solely of CNOT gates", ("rowcol",)),
    Refusal("QuantumFunctionError", r"PyZX does not support"),
    Refusal("TypeError", r"input (quantum )?circuit must be a", ("push_hadamards", "todd", "optimize_t_count")),
    Refusal("ValueError", r"^Operation .* not supported by the QASM serializer", ("to_openqasm",)),
    Refusal("Exception", r"^Operator .* not supported .*and does not provide a decomposition"),
    Refusal("ValueError", r"^Cannot unroll .* into the Clifford\+T basis", ("clifford_t_decomposition",)),
    Refusal("NotImplementedError", r"^Wire order is not implemented for sparse_matrix", ("sparse_matrix",)),
    Refusal("QuantumFunctionError", r"^Circuit has less qubits than the pattern"),
    Refusal("AdjointUndefinedError", r"adjoint of Pow operators only is well-defined for integer powers"),
)
