# TKET 2.18.5: SimplifyInitial changes the meaning of [rxx], with create_all_qubits=True and xcirc=SX SX
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from pytket.circuit import Circuit
from pytket.passes import SimplifyInitial

circuit = Circuit()
q = circuit.add_q_register('q', 2)
circuit.XXPhase(1, q[1], q[0])

compiled = circuit.copy()
SimplifyInitial(create_all_qubits=True, xcirc=Circuit(1).SX(0).SX(0)).apply(compiled)

expected, actual = circuit.get_unitary()[:, 0], compiled.get_unitary()[:, 0]  # from all zeros
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
