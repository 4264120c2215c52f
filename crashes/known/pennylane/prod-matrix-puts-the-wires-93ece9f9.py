# PennyLane 0.45.1: Building a circuit changes the meaning of [subcircuit {cx; x twice}]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
import pennylane as qml

qubits = [0, 1, 2]
with qml.tape.QuantumTape() as circuit:
    qml.prod(qml.X(1), qml.X(0), qml.CNOT([1, 2]))
    qml.probs(wires=qubits)
bits = []

compiled, initial, final_bits = circuit, qubits, bits

# The same, in the plainest words.
qubits = [0, 1, 2]
with qml.tape.QuantumTape() as circuit:
    qml.CNOT([1, 2])
    qml.X(0)
    qml.X(1)
    qml.probs(wires=qubits)

expected, actual = qml.matrix(circuit, wire_order=qubits), qml.matrix(compiled, wire_order=initial)
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
worst = abs(expected - actual).max(axis=0).argmax()
print(f"column {worst}\nexpected: {expected[:, worst].round(3)}\nactual: {actual[:, worst].round(3)}")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
