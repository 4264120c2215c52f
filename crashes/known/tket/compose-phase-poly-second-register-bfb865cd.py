# TKET 2.18.5: ComposePhasePolyBoxes changes the meaning of [x], with several registers
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from pytket.circuit import Circuit
from pytket.passes import ComposePhasePolyBoxes

circuit = Circuit()
anc = circuit.add_q_register('anc', 1)
q = circuit.add_q_register('q', 2)
circuit.X(anc[0])

compiled = circuit.copy()
ComposePhasePolyBoxes().apply(compiled)

expected, actual = circuit.get_unitary(), compiled.get_unitary()
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
worst = abs(expected - actual).max(axis=0).argmax()
print(f"column {worst}\nexpected: {expected[:, worst].round(3)}\nactual: {actual[:, worst].round(3)}")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
