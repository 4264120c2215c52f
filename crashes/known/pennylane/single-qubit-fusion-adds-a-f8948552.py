# PennyLane 0.45.1: single_qubit_fusion changes the global phase of [x]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
import pennylane as qml

qubits = [0]
with qml.tape.QuantumTape() as circuit:
    qml.X(0)
    qml.probs(wires=qubits)

[compiled], _ = qml.transforms.single_qubit_fusion(circuit.copy())

expected, actual = qml.matrix(circuit, wire_order=qubits), qml.matrix(compiled, wire_order=qubits)
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
