# Qiskit 2.6.3: Building a circuit loses precision on [multiplexor]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from qiskit import QuantumCircuit, QuantumRegister
from qiskit.circuit.library import UCGate, UnitaryGate
from qiskit.quantum_info import Operator

qr = QuantumRegister(2, 'q')
circuit = QuantumCircuit(qr)
circuit.append(UCGate([np.array([[(0.9999999999875-4.999999999979167e-06j), 0.0], [0.0, (0.9999999999875+4.999999999979167e-06j)]], dtype=complex), np.array([[1.0, 0.0], [0.0, 1.0]], dtype=complex)]), [0, 1])
qubits = list(circuit.qubits)
bits = list(circuit.clbits)

compiled, initial, final_bits = circuit, qubits, bits

# The same, by each operation's defining matrix.
circuit = QuantumCircuit(2)
circuit.append(UnitaryGate(np.array([[(0.9999999999875-4.999999999979167e-06j), 0.0, 0.0, 0.0], [0.0, (0.9999999999875+4.999999999979167e-06j), 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]], dtype=complex)), [0, 1])

expected, actual = Operator(circuit).data, Operator.from_circuit(compiled).data
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(9), "actual:", actual.round(9), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=2e-06) else 1)
