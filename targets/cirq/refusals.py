"""Errors that Cirq raises on purpose."""

from __future__ import annotations

from qfuzz.targets.compiler import Refusal

_EXPORT = ("Circuit.to_qasm",)
_SYMPY_FUNCTIONS = "exp|log|a?sin|a?cos|a?tan|Abs|floor|Mod|ImaginaryUnit|BooleanTrue|BooleanFalse"

REFUSALS = (
    Refusal("TypeError", r"^CliffordSimulator doesn't support", ("CliffordSimulator",)),
    Refusal("ValueError", r"is not one of X, SWAP", ("ClassicalStateSimulator",)),
    Refusal("ValueError", r"Input circuit must only have ops that act on 1 or 2 qubits", ("RouteCQC",)),
    Refusal("ValueError", r"(Intermediate|Non-terminal) measurements on three or more qubits", ("RouteCQC",)),
    Refusal("ValueError", r"cannot be decomposed into exactly [012] sqrt-iSWAP gates"),  # three always suffice
    Refusal("ValueError", r"cannot be decomposed into two .*Valid intervals", ("decompose_cphase_into_two_fsim",)),
    Refusal("ValueError", r"^Unable to convert ", ("optimize_for_target_gateset",)),
    Refusal("ValueError", r"Circuit contains a non-terminal measurement", ("drop_terminal_measurements",)),
    Refusal("ValueError", r"^Can't symbolize non-CZPowGate", ("CPhaseGaugeTransformer",)),  # a sweep holds numbers
    Refusal("ValueError", r"Cannot unroll circuit due to nondeterministic repetitions"),
    Refusal("ValueError", r"Cannot control channel with non-unitary operators", ("defer_measurements",)),
    Refusal("TypeError", rf"Object of type ({_SYMPY_FUNCTIONS}) is not JSON serializable", ("to_json",)),
    Refusal("ValueError", r"Cannot output operation as QASM", _EXPORT),
    Refusal("ValueError", r"^invalid format string", _EXPORT),  # a SymPy angle, even a constant one
    Refusal("NotImplementedError", r"^$", _EXPORT),  # a bit-mask condition
    Refusal("ValueError", r"QASM is defined only for|QASM (2.0 )?does not support multiple", _EXPORT),
)
