# TKET 2.18.5: SquashCustom loses precision on [sx; rz; sx; rz], with also_squash=('SX', 'Rz')
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from pytket.circuit import Circuit, OpType
from pytket.circuit_library import TK1_to_TK1
from pytket.passes import SquashCustom

circuit = Circuit()
q = circuit.add_q_register('q', 1)
circuit.SX(q[0])
circuit.Rz(-6.366197723675814e-08, q[0])
circuit.SX(q[0])
circuit.Rz(0.4999936338022763, q[0])

compiled = circuit.copy()
SquashCustom({OpType.Rz, OpType.SX, OpType.TK1}, TK1_to_TK1).apply(compiled)

expected, actual = circuit.get_unitary(), compiled.get_unitary()
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(9), "actual:", actual.round(9), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=3e-06) else 1)
