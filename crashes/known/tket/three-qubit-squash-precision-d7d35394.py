# TKET 2.18.5: ThreeQubitSquash loses precision on [unitary; z; unitary], after DecomposeBoxes and AutoRebase
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from pytket.circuit import Circuit, OpType, Unitary2qBox, Unitary3qBox
from pytket.passes import AutoRebase, DecomposeBoxes, ThreeQubitSquash

circuit = Circuit()
q = circuit.add_q_register('q', 3)
circuit.add_gate(Unitary2qBox(np.array([[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 0.9999999999968752, 2.499999999997396e-06], [0.0, 0.0, -2.499999999997396e-06, 0.999999999996875]])), [q[2], q[1]])
circuit.Z(q[2])
circuit.add_gate(Unitary3qBox(np.array([[0.9999999687500002-0.00024999999739583334j, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0], [0.0, 0.9999999687500002+0.00024999999739583334j, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.9999999687500002+0.00024999999739583334j, 0.0, 0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.9999999687500002-0.00024999999739583334j, 0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0, 0.9999999687500002+0.00024999999739583334j, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0, 0.0, 0.9999999687500002-0.00024999999739583334j, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.9999999687500002-0.00024999999739583334j, 0.0], [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.9999999687500002+0.00024999999739583334j]])), [q[0], q[2], q[1]])

compiled = circuit.copy()
DecomposeBoxes().apply(compiled)
AutoRebase({OpType.CX, OpType.TK1}).apply(compiled)
ThreeQubitSquash().apply(compiled)

expected, actual = circuit.get_unitary(), compiled.get_unitary()
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
worst = abs(expected - actual).max(axis=0).argmax()
print(f"column {worst}\nexpected: {expected[:, worst].round(9)}\nactual: {actual[:, worst].round(9)}")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=8e-07) else 1)
