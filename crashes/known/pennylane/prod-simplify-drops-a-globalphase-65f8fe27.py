# PennyLane 0.45.1: simplify changes the meaning of [controlled subcircuit {global phase; x}]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
from math import pi
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
import pennylane as qml

qubits = [0, 1, 2, 3]
with qml.tape.QuantumTape() as circuit:
    qml.ctrl(qml.prod(qml.X(1), qml.GlobalPhase(-pi)), 3)
    qml.probs(wires=qubits)

[compiled], _ = qml.simplify(circuit.copy())

expected, actual = qml.matrix(circuit, wire_order=qubits), qml.matrix(compiled, wire_order=qubits)
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
worst = abs(expected - actual).max(axis=0).argmax()
print(f"column {worst}\nexpected: {expected[:, worst].round(3)}\nactual: {actual[:, worst].round(3)}")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
