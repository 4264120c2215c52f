# Cirq 1.7.0: expand_composite changes the meaning of [diagonal]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
from math import pi
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np

qubits = q = cirq.LineQubit.range(3)
circuit = cirq.Circuit(
    cirq.ThreeQubitDiagonalGate([-1.753, -1.753, -13 * pi / 4, -13 * pi / 4, -5 * pi / 2, 3.1, 0.0, -3 * pi / 2]).on(q[1], q[2], q[0]),
)

compiled = cirq.expand_composite(circuit.copy())

expected, actual = circuit.unitary(qubits), compiled.unitary(qubits)
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
worst = abs(expected - actual).max(axis=0).argmax()
print(f"column {worst}\nexpected: {expected[:, worst].round(3)}\nactual: {actual[:, worst].round(3)}")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
