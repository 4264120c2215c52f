# pytket-qiskit 0.79.0: qiskit-round-trip does not preserve [controlled v]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from pytket.circuit import Circuit, Op, OpType, QControlBox
from pytket.extensions.qiskit import qiskit_to_tk, tk_to_qiskit

circuit = Circuit()
q = circuit.add_q_register('q', 2)
circuit.add_gate(QControlBox(Op.create(OpType.V), 1), [q[1], q[0]])

compiled = circuit.copy()
compiled = qiskit_to_tk(tk_to_qiskit(compiled))

expected, actual = circuit.get_unitary(), compiled.get_unitary()
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
