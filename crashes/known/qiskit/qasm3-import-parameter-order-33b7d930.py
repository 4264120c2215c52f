# Qiskit 2.6.3: qasm3.loads does not preserve [cu3], with names in the text
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
from math import pi
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from qiskit import QuantumCircuit, qasm3
from qiskit.circuit.library import CU3Gate
from qiskit.quantum_info import Operator

circuit = QuantumCircuit(2)
circuit.append(CU3Gate(pi, -0.0, 0.0), [1, 0])

text = (
    'OPENQASM 3.0;\n'
    'include "stdgates.inc";\n'
    'gate cu3_gate(q0_, p1, p2) S, q1 {\n'
    '  cp(p2) S, q1;\n'
    '  cry(q0_) S, q1;\n'
    '  cp(p1) S, q1;\n'
    '}\n'
    'qubit[2] e1;\n'
    'cu3_gate(pi, -0.0, 0.0) e1[1], e1[0];\n'
)
compiled = qasm3.loads(text)

expected, actual = Operator(circuit).data, Operator.from_circuit(compiled).data
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
