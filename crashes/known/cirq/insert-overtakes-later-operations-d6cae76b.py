# Cirq 1.7.0: Circuit.insert reorders [x; cx; x], with start=9 and stop=0
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np

qubits = q = cirq.LineQubit.range(2)
circuit = cirq.Circuit(cirq.X(q[0]), cirq.CNOT(q[1], q[0]), cirq.X(q[1]))

compiled = circuit.copy()
start, stop = sorted([len(compiled) * 9 // 10, len(compiled) * 0 // 10])
taken = list(compiled[start:stop].all_operations())
compiled = cirq.Circuit(compiled[:start].moments, compiled[stop:].moments)
compiled.insert(start, taken)

expected, actual = circuit.unitary(qubits), compiled.unitary(qubits)
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
