# Cirq 1.7.0: quantum_shannon_decomposition changes the global phase of [x; h], with several registers
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np

def is_spectator(op):
    """Whether the operation acts on qudits alone, which never touch the qubits under test."""
    return bool(op.qubits) and all((qubit.dimension != 2 for qubit in op.qubits))

def unitary(circuit, wires):
    on_qubits = cirq.Circuit.from_moments(*(op for op in circuit.all_operations() if not is_spectator(op)))
    return on_qubits.unitary(qubit_order=wires, qubits_that_should_be_present=wires)

qubits = q = cirq.LineQubit.range(2) + cirq.GridQubit.rect(1, 1, top=1)
circuit = cirq.Circuit(cirq.X(q[1]), cirq.H(q[0]))

compiled = circuit.copy()
matrix = unitary(compiled, qubits)
compiled = cirq.Circuit(cirq.quantum_shannon_decomposition(qubits, matrix))

expected, actual = circuit.unitary(qubits), compiled.unitary(qubits)
worst = abs(expected - actual).max(axis=0).argmax()
print(f"column {worst}\nexpected: {expected[:, worst].round(3)}\nactual: {actual[:, worst].round(3)}")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
