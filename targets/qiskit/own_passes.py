"""The forms of a user's pass for Qiskit."""

from dataclasses import replace

from qfuzz.targets.own.forms import Form, OwnPasses, function_source

_PLACED = "initial, final = placement(compiled, len(qubits){})\nfinal_bits = bits_by_position(compiled, bits)"
_DROPPED = """\
if compiled.num_qubits < len(qubits):  # it kept the qubits that it still has, or else those that were in use
    kept = sorted(qubits, key=lambda qubit: (qubit not in compiled.qubits, qubit not in wires_of(circuit)))
    places = dict(zip(sorted(kept[: compiled.num_qubits], key=qubits.index), compiled.qubits))
    initial = final = [places.get(qubit, Qubit()) for qubit in qubits]"""
_PASS = Form(
    "compiled = PassManager([{0}]).run(circuit)",
    _PLACED.format(", compiled.layout"),
    "malformed(compiled)",
    dropped=_DROPPED,
)
_TRACED = "compiled = {0}.run(circuit, callback=tracer(snapshot, circuit, bits, len(qubits)))"

OWN_PASSES = OwnPasses(
    "QuantumCircuit",
    "import qiskit\ncircuit = qiskit.QuantumCircuit(2)\ncircuit.h(0)\ncircuit.cx(0, 1)",
    replace(_PASS, source=function_source("isinstance(compiled, QuantumCircuit)")),
    {
        "AnalysisPass": replace(_PASS, layout=_PLACED.format("")),  # a layout that it chooses is not applied
        "BasePass": _PASS,
        "BasePassManager": replace(_PASS, source="compiled = {0}.run(circuit)", traced=_TRACED),
    },
    "a Qiskit pass or pass manager",
    refusing=("TranspilerError",),
    borrows=True,
)
