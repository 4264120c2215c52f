# PennyLane 0.45.1: simplify changes the meaning of [power 0.5 of inverse crz]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
from math import pi
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
import pennylane as qml

qubits = [0, 1]
with qml.tape.QuantumTape() as circuit:
    qml.pow(qml.adjoint(qml.CRZ(pi, [0, 1])), 0.5)
    qml.probs(wires=qubits)

[compiled], _ = qml.simplify(circuit.copy())

expected, actual = qml.matrix(circuit, wire_order=qubits), qml.matrix(compiled, wire_order=qubits)
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
