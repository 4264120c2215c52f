# Qiskit 2.6.3: GroverOperator gives a wrong value for g=plain(n=2, on=[1])
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from qiskit import QuantumCircuit
from qiskit.circuit.library import GroverOperator
from qiskit.quantum_info import Operator

def operator_of(operation):
    return Operator(operation).data

def circuit_of(width, gates):
    built = QuantumCircuit(width)
    for gate, qubits in gates:
        built.append(gate, qubits)
    return built

expected = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, -1.0, 0.0], [0.0, 0.0, 0.0, -1.0]]
actual = operator_of(GroverOperator(circuit_of(2, []), circuit_of(2, []), reflection_qubits=[1]))

print("expected:", expected, "actual:", actual, sep="\n")
sys.exit(0 if np.shape(actual) == np.shape(expected) and np.allclose(actual, expected, atol=1e-06) else 1)
