# TKET 2.18.5: RemoveRedundancies changes the global phase of [nphasedx]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from pytket.circuit import Circuit, OpType
from pytket.passes import RemoveRedundancies

circuit = Circuit()
q = circuit.add_q_register('q', 2)
circuit.add_gate(OpType.NPhasedX, [-2, 0], [q[0], q[1]])

compiled = circuit.copy()
RemoveRedundancies().apply(compiled)

expected, actual = circuit.get_unitary(), compiled.get_unitary()
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
