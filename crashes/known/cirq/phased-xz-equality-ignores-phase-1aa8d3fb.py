# Cirq 1.7.0: Operation.__eq__ changes the global phase of [phased_xz twice]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np

qubits = q = cirq.LineQubit.range(1)
circuit = cirq.Circuit(
    cirq.PhasedXZGate(x_exponent=-1, z_exponent=2, axis_phase_exponent=1).on(q[0]),
    cirq.PhasedXZGate(x_exponent=-3, z_exponent=1, axis_phase_exponent=-0.5).on(q[0]),
)

compiled = circuit.copy()
ops = list(compiled.all_operations())
compiled = cirq.Circuit.from_moments(*(next((other for other in ops if other == op), op) for op in ops))

expected, actual = circuit.unitary(qubits), compiled.unitary(qubits)
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
