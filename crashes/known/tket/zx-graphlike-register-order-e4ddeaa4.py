# TKET 2.18.5: ZXGraphlikeOptimisation changes the meaning of [x], with several registers
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from pytket.circuit import Circuit
from pytket.passes import ZXGraphlikeOptimisation

circuit = Circuit()
q = circuit.add_q_register('q', 1)
anc = circuit.add_q_register('anc', 1)
circuit.X(q[0])

compiled = circuit.copy()
ZXGraphlikeOptimisation().apply(compiled)

expected, actual = circuit.get_unitary(), compiled.get_unitary()
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
