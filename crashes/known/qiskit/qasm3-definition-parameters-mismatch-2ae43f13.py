# Qiskit 2.6.3: qasm3.dumps does not preserve [symbolic pauli_rotation]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from qiskit import QuantumCircuit, qasm3
from qiskit.circuit import Parameter
from qiskit.circuit.library import PauliEvolutionGate
from qiskit.quantum_info import Operator, Pauli

theta = Parameter('theta')
circuit = QuantumCircuit(3)
circuit.append(PauliEvolutionGate(Pauli('ZZI'), (theta) / 2), [0, 1, 2])

compiled = qasm3.dumps(circuit)
print(compiled)

qasm_text = compiled
try:
    compiled = qasm3.loads(compiled)
except ImportError:  # no importer is installed
    faulty = ['OPENQASM 3.0;', 'include "stdgates.inc";', 'input float[64] theta;', 'gate rzz(p0) _gate_q_0, _gate_q_1 {', 'cx _gate_q_0, _gate_q_1;', 'rz(p0) _gate_q_1;', 'cx _gate_q_0, _gate_q_1;', '}', 'gate PauliEvolution(theta) _gate_q_0, _gate_q_1, _gate_q_2 {', 'rzz(theta) _gate_q_1, _gate_q_2;', '}', 'qubit[3] q;', 'PauliEvolution(theta/2) q[0], q[1], q[2];']
    statements = [line.strip() for line in qasm_text.splitlines()]
    sys.exit(1 if [line for line in statements if line and not line.startswith("//")] == faulty else 0)

circuit, compiled = (one.assign_parameters({'theta': -1.611636}, strict=False) for one in (circuit, compiled))
expected, actual = Operator(circuit).data, Operator.from_circuit(compiled).data
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
worst = abs(expected - actual).max(axis=0).argmax()
print(f"column {worst}\nexpected: {expected[:, worst].round(3)}\nactual: {actual[:, worst].round(3)}")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
