# TKET 2.18.5: AutoRebase loses precision on [inverse u2], with gateset=('ISWAPMax', 'Rz', 'SX') (phase)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from pytket.circuit import Circuit, Op, OpType
from pytket.passes import AutoRebase

circuit = Circuit()
q = circuit.add_q_register('q', 1)
circuit.add_gate(Op.create(OpType.U2, [-1.440033925095469, -0.5]).dagger, [q[0]])

compiled = circuit.copy()
AutoRebase({OpType.ISWAPMax, OpType.Rz, OpType.SX}).apply(compiled)

expected, actual = circuit.get_unitary(), compiled.get_unitary()
print("expected:", expected.round(9), "actual:", actual.round(9), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=5e-07) else 1)
