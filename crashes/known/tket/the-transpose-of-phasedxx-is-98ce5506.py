# TKET 2.18.5: Op.transpose gives a wrong value for n=2, op=PhasedXX
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from pytket.circuit import Op, OpType

expected = [[0.0, 0.0, 0.0, -1j], [0.0, 0.0, -1j, 0.0], [0.0, -1j, 0.0, 0.0], [-1j, 0.0, 0.0, 0.0]]
actual = Op.create(OpType.PhasedXX, [1.0, 1.0]).transpose.get_unitary()

print("expected:", expected, "actual:", actual, sep="\n")
sys.exit(0 if np.shape(actual) == np.shape(expected) and np.allclose(actual, expected, atol=1e-09) else 1)
