# Cirq 1.7.0: stratified_circuit drops x from [global phase; x], with categories=('one-qubit',)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np

qubits = q = cirq.LineQubit.range(1)
circuit = cirq.Circuit(cirq.GlobalPhaseGate(1).on(), cirq.X(q[0]))

compiled = cirq.stratified_circuit(circuit.copy(), categories=[lambda op: len(op.qubits) == 1])

expected, actual = circuit.unitary(qubits), compiled.unitary(qubits)
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
