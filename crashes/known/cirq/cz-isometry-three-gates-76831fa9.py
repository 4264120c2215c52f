# Cirq 1.7.0: two_qubit_matrix_to_cz_isometry gives invalid output for [cxpow twice; yypow] (too many two-qubit gates)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq

def is_spectator(op):
    """Whether the operation acts on qudits alone, which never touch the qubits under test."""
    return bool(op.qubits) and all((qubit.dimension != 2 for qubit in op.qubits))

def unitary(circuit, wires):
    on_qubits = cirq.Circuit.from_moments(*(op for op in circuit.all_operations() if not is_spectator(op)))
    return on_qubits.unitary(qubit_order=wires, qubits_that_should_be_present=wires)

def too_many_interactions(circuit, most):
    count = sum((len(op.qubits) > 1 for op in circuit.all_operations()))
    return [f'too many two-qubit gates: {count}, where {most} are promised'] if count > most else []

qubits = q = cirq.LineQubit.range(2)
circuit = cirq.Circuit(
    (cirq.CNOT ** 1).on(q[0], q[1]),
    (cirq.CNOT ** 1.0000003183098862).on(q[1], q[0]),
    (cirq.YY ** 0.5).on(q[0], q[1]),
)

compiled = circuit.copy()
matrix = unitary(compiled, qubits)
compiled = cirq.Circuit(cirq.two_qubit_matrix_to_cz_isometry(*qubits, matrix))

problems = [problem for problem in too_many_interactions(compiled, 2) if problem.startswith('too many two-qubit gates')]
print(*problems or ["the output conforms"], sep="\n")
sys.exit(1 if problems else 0)
