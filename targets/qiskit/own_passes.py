"""The forms of a user's pass for Qiskit."""

from dataclasses import replace

from qfuzz.targets.own.forms import Form, OwnPasses, function_source

_PLACED = "initial, final = placement(compiled, len(qubits){})\nfinal_bits = bits_by_position(compiled, bits)"
_PASS = Form("compiled = PassManager([{0}]).run(circuit)", _PLACED.format(", compiled.layout"), "malformed(compiled)")
_IS_CIRCUIT = "isinstance(compiled, QuantumCircuit) and compiled.num_qubits >= len(qubits)"
_TRACED = "compiled = {0}.run(circuit, callback=tracer(snapshot, circuit, bits, len(qubits)))"

OWN_PASSES = OwnPasses(
    "QuantumCircuit",
    "import qiskit\ncircuit = qiskit.QuantumCircuit(2)\ncircuit.h(0)\ncircuit.cx(0, 1)",
    replace(_PASS, source=function_source(_IS_CIRCUIT)),
    {
        "AnalysisPass": replace(_PASS, layout=_PLACED.format("")),  # a layout that it chooses is not applied
        "BasePass": _PASS,
        "BasePassManager": replace(_PASS, source="compiled = {0}.run(circuit)", traced=_TRACED),
    },
    "a Qiskit pass or pass manager",
    refusing=("TranspilerError",),
    borrows=True,
)
