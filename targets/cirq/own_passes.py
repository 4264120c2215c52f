"""The form of a user's pass for Cirq, whose transformers are functions."""

from qfuzz.targets.own.forms import Form, OwnPasses, function_source

_SOURCE = function_source("isinstance(compiled, cirq.AbstractCircuit)")

OWN_PASSES = OwnPasses(
    "AbstractCircuit",
    "import cirq\ncircuit = cirq.Circuit(cirq.H(cirq.LineQubit(0)), cirq.CNOT(*cirq.LineQubit.range(2)))",
    Form(_SOURCE, problems="early_controls(compiled.all_operations())"),
    described="a Cirq transformer",
)
