# Cirq 1.7.0: unroll_circuit_op_greedy_earliest reorders [subcircuit {x twice}; subcircuit {x}; h]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np

qubits = q = cirq.LineQubit.range(2)
sub0_q = cirq.LineQubit.range(2)
sub0 = cirq.FrozenCircuit(cirq.X(sub0_q[0]), cirq.X(sub0_q[0]))
sub1_q = cirq.LineQubit.range(2)
sub1 = cirq.FrozenCircuit(cirq.X(sub1_q[0]))
circuit = cirq.Circuit(
    cirq.CircuitOperation(sub0, qubit_map={sub0_q[0]: q[0]}),
    cirq.CircuitOperation(sub1, qubit_map={sub1_q[0]: q[0]}),
    cirq.H(q[0]),
)

compiled = cirq.unroll_circuit_op_greedy_earliest(circuit.copy(), tags_to_check=None)

expected, actual = circuit.unitary(qubits), compiled.unitary(qubits)
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
