# Qiskit 2.6.3: qasm3.dumps_experimental does not preserve [r]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
from math import pi
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from qiskit import QuantumCircuit, qasm3
from qiskit.quantum_info import Operator

circuit = QuantumCircuit(1)
circuit.r(pi, 0.0, 0)

compiled = qasm3.dumps_experimental(circuit)
print(compiled)

qasm_text = compiled
try:
    compiled = qasm3.loads(compiled)
except ImportError:  # no importer is installed
    faulty = ['OPENQASM 3.0;', 'include "stdgates.inc";', 'gate r(_gate_p_0, _gate_p_1) _gate_q_0 {', '}', 'qubit[1] q;', 'r(3.141592653589793, 0) q[0];']
    statements = [line.strip() for line in qasm_text.splitlines()]
    sys.exit(1 if [line for line in statements if line and not line.startswith("//")] == faulty else 0)

expected, actual = Operator(circuit).data, Operator.from_circuit(compiled).data
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
