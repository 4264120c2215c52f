# Cirq 1.7.0: CPhaseGaugeTransformerMM changes the meaning of [subcircuit {x}; cz]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np

qubits = q = cirq.LineQubit.range(4)
sub0_q = cirq.LineQubit.range(4)
sub0 = cirq.FrozenCircuit(cirq.X(sub0_q[2]))
circuit = cirq.Circuit(cirq.CircuitOperation(sub0, qubit_map={sub0_q[2]: q[3]}), cirq.CZ(q[2], q[1]))

compiled = circuit.copy()
compiled = cirq.transformers.CPhaseGaugeTransformerMM()(compiled, rng_or_seed=0)

expected, actual = circuit.unitary(qubits), compiled.unitary(qubits)
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
worst = abs(expected - actual).max(axis=0).argmax()
print(f"column {worst}\nexpected: {expected[:, worst].round(3)}\nactual: {actual[:, worst].round(3)}")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
