# Cirq 1.7.0: equal_up_to_global_phase changes the meaning of [cx; cy]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np

qubits = q = cirq.LineQubit.range(2)
circuit = cirq.Circuit(
    cirq.PauliInteractionGate(cirq.Z, False, cirq.X, False).on(q[1], q[0]),
    cirq.PauliInteractionGate(cirq.Z, False, cirq.Y, False).on(q[1], q[0]),
)

compiled = circuit.copy()
ops = list(compiled.all_operations())
compiled = cirq.Circuit.from_moments(*(next((other for other in ops if cirq.equal_up_to_global_phase(other, op)), op) for op in ops))

expected, actual = circuit.unitary(qubits), compiled.unitary(qubits)
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
