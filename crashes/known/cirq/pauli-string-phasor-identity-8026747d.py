# Cirq 1.7.0: Building a circuit changes the meaning of [pauli_rotation]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np

qubits = q = cirq.LineQubit.range(3)
circuit = cirq.Circuit(
    cirq.PauliStringPhasorGate(cirq.DensePauliString('IZI'), exponent_neg=0.5, exponent_pos=-0.5).on(q[0], q[1], q[2]),
)
bits = []

compiled, initial, final_bits = circuit, qubits, bits

# The same, in the plainest words.
qubits = q = cirq.LineQubit.range(3)
circuit = cirq.Circuit(cirq.PauliStringPhasorGate(cirq.DensePauliString('Z'), exponent_neg=0.5, exponent_pos=-0.5).on(q[1]))

expected, actual = circuit.unitary(qubits), compiled.unitary(initial)
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
worst = abs(expected - actual).max(axis=0).argmax()
print(f"column {worst}\nexpected: {expected[:, worst].round(3)}\nactual: {actual[:, worst].round(3)}")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
