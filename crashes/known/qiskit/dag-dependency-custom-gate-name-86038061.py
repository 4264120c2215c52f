# Qiskit 2.6.3: circuit_to_dagdependency reorders [subcircuit named 'rzz' {x}; s]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from qiskit import QuantumCircuit
from qiskit.converters import circuit_to_dagdependency, dagdependency_to_circuit
from qiskit.quantum_info import Operator

def subcircuit():
    block = QuantumCircuit(4, name='rzz')
    block.x(2)
    return block
circuit = QuantumCircuit(4)
circuit.append(subcircuit().to_gate(), [2, 3, 0, 1])
circuit.s(0)

compiled = dagdependency_to_circuit(circuit_to_dagdependency(circuit))

expected, actual = Operator(circuit).data, Operator.from_circuit(compiled).data
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
worst = abs(expected - actual).max(axis=0).argmax()
print(f"column {worst}\nexpected: {expected[:, worst].round(3)}\nactual: {actual[:, worst].round(3)}")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
