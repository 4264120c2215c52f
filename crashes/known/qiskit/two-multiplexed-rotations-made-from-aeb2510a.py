# Qiskit 2.6.3: Instruction.__eq__ gives a wrong value for its plainest input
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from qiskit.circuit.library import UCPauliRotGate

expected = True
actual = UCPauliRotGate([1.0, 1.0], 'Y') == UCPauliRotGate([1.0, 1.0], 'Y')

print("expected:", expected, "actual:", actual, sep="\n")
sys.exit(0 if np.shape(actual) == np.shape(expected) and np.allclose(actual, expected, atol=1e-09) else 1)
