# Qiskit 2.6.3: random_circuit.depth gives a wrong value for n=3, d=3, most=3, seed=123
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np

expected = 3
from qiskit.circuit.random import random_circuit
actual = random_circuit(3, 3, 3, seed=123).depth()

print("expected:", expected, "actual:", actual, sep="\n")
sys.exit(0 if np.shape(actual) == np.shape(expected) and np.allclose(actual, expected, atol=1e-09) else 1)
