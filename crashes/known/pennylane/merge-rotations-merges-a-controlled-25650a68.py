# PennyLane 0.45.1: merge_rotations changes the meaning of [mcry twice]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
from math import pi
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
import pennylane as qml

qubits = [0, 1]
with qml.tape.QuantumTape() as circuit:
    qml.ctrl(qml.RY(0.0, 0), 1)
    qml.ctrl(qml.RY(pi, 0), 1, control_values=[0])
    qml.probs(wires=qubits)

[compiled], _ = qml.transforms.merge_rotations(circuit.copy())

expected, actual = qml.matrix(circuit, wire_order=qubits), qml.matrix(compiled, wire_order=qubits)
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
