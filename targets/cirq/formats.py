"""Export and import."""

from __future__ import annotations

from qfuzz.targets.cirq.entry import Entry, Use, library_gates_only, numeric, unrollable
from qfuzz.targets.cirq.keys import LATEST
from qfuzz.targets.compiler import Declined
from qfuzz.targets.contract import EXACT, Contract


def _export(use: Use) -> str:
    if "version" in use.options and not use.compiler.since("1.5"):
        raise Declined("this release writes only OpenQASM 2")
    if any(place.record != LATEST for place in use.rendering.places):
        raise Declined("a register of OpenQASM holds only the latest record of a key")
    return f"exported = compiled\ncompiled = exported.to_qasm(qubit_order=qubits{use.keywords('version', 'precision')})"


FORMATS = [
    Entry(
        "to_json",
        "format",
        "compiled = cirq.read_json(json_text=cirq.to_json(compiled))",
        EXACT,
        needs=[library_gates_only],
        share=2.5,
    ),
    Entry(
        "repr",
        "format",
        "compiled = eval(repr(compiled), {'cirq': cirq, 'np': np, 'sympy': sympy})",
        EXACT,
        needs=[library_gates_only],
    ),
    Entry(
        "pickle",
        "format",
        "compiled = pickle.loads(pickle.dumps(compiled))",
        EXACT,
        needs=[library_gates_only],
        share=0.3,
    ),
    Entry(
        "Circuit.to_qasm",
        "format",
        _export,
        Contract(tolerance=3e-7),
        {"version": (None, "3.0"), "precision": (None, None, 14)},
        needs=[numeric, unrollable, lambda use: use.program.num_qubits],
        layout="final_bits = [number for number, _ in qasm_bits(exported, compiled, bits)]",
        reload=(
            "final_bits = [key for _, key in qasm_bits(exported, compiled, bits)]\n"
            "initial = final = cirq.NamedQubit.range(len(qubits), prefix='q_')\n"
            "compiled = circuit_from_qasm(compiled)"
        ),
        last=True,
        share=4,
    ),
]
