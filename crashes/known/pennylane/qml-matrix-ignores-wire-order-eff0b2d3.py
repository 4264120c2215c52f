# PennyLane 0.45.1: Operator.simplify gives a wrong value for a=commutator(a=Z, b=Z)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
import pennylane as qml

expected = [[0.0, 0.0], [0.0, 0.0]]
actual = qml.matrix(qml.simplify(qml.commutator(qml.Z(0), qml.Z(0))), wire_order=range(1))

print("expected:", expected, "actual:", actual, sep="\n")
sys.exit(0 if np.shape(actual) == np.shape(expected) and np.allclose(actual, expected, atol=0.0001) else 1)
