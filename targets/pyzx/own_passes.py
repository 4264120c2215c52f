"""The form of a user's pass for PyZX, whose optimisers are functions."""

from qfuzz.targets.own.forms import Form, OwnPasses, function_source

OWN_PASSES = OwnPasses(
    "Circuit",
    "import pyzx\ncircuit = pyzx.Circuit(2)\ncircuit.add_gate('HAD', 0)\ncircuit.add_gate('CNOT', 0, 1)",
    Form(function_source("isinstance(compiled, Circuit) and compiled.qubits >= len(qubits)")),
)
