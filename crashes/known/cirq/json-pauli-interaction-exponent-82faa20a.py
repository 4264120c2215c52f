# Cirq 1.7.0: to_json does not preserve [power 2 of cx]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np

qubits = q = cirq.LineQubit.range(2)
circuit = cirq.Circuit((cirq.PauliInteractionGate(cirq.Z, False, cirq.X, False).on(q[0], q[1]) ** 2))

compiled = circuit.copy()
compiled = cirq.read_json(json_text=cirq.to_json(compiled))

expected, actual = circuit.unitary(qubits), compiled.unitary(qubits)
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
