# PennyLane 0.45.1: Building a circuit changes the global phase of [pauli_evolution]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
from math import pi
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
import pennylane as qml

qubits = [0, 1]
with qml.tape.QuantumTape() as circuit:
    qml.CommutingEvolution(qml.Hamiltonian([1.0], [qml.I(0) @ qml.I(1)]), pi)
    qml.probs(wires=qubits)
bits = []

compiled, initial, final_bits = circuit, qubits, bits

# The same, by each operation's defining matrix.
qubits = [0, 1]
with qml.tape.QuantumTape() as circuit:
    qml.QubitUnitary(np.array([[-1.0, 0.0, 0.0, 0.0], [0.0, -1.0, 0.0, 0.0], [0.0, 0.0, -1.0, 0.0], [0.0, 0.0, 0.0, -1.0]]), wires=[0, 1])
    qml.probs(wires=qubits)

expected, actual = qml.matrix(circuit, wire_order=qubits), qml.matrix(compiled, wire_order=initial)
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
