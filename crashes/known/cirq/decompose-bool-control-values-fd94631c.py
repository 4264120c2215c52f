# Cirq 1.7.0: decompose changes the meaning of [uniform_superposition]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np

qubits = q = cirq.LineQubit.range(3)
circuit = cirq.Circuit(cirq.UniformSuperpositionGate(3, 3).on(q[1], q[2], q[0]))

compiled = circuit.copy()
compiled = cirq.Circuit(cirq.decompose(compiled))

expected, actual = circuit.unitary(qubits)[:, 0], compiled.unitary(qubits)[:, 0]  # from all zeros
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
