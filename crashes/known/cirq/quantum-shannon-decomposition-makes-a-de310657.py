# Cirq 1.7.0: quantum_shannon_decomposition raises ValueError on a circuit of csxdg, rx and cx (Not a unitary matrix: [[ 5.53245272e-01-4.40383180e-01j -4.23267074e-06-2.46395…)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq

def is_spectator(op):
    """Whether the operation acts on qudits alone, which never touch the qubits under test."""
    return bool(op.qubits) and all((qubit.dimension != 2 for qubit in op.qubits))

def unitary(circuit, wires):
    on_qubits = cirq.Circuit.from_moments(*(op for op in circuit.all_operations() if not is_spectator(op)))
    return on_qubits.unitary(qubit_order=wires, qubits_that_should_be_present=wires)

qubits = q = cirq.LineQubit.range(4)
circuit = cirq.Circuit(
    (cirq.CNOT ** -0.5).on(q[3], q[0]),
    cirq.rx(9.42487796076938).on(q[3]),
    (cirq.CNOT ** -0.5).on(q[3], q[0]),
    cirq.CNOT(q[3], q[2]),
    (cirq.CNOT ** -0.5).on(q[2], q[1]),
    cirq.CNOT(q[1], q[3]),
    cirq.CNOT(q[3], q[0]),
    (cirq.CNOT ** -0.5).on(q[2], q[1]),
)

try:
    compiled = circuit.copy()
    matrix = unitary(compiled, qubits)
    compiled = cirq.Circuit(cirq.quantum_shannon_decomposition(qubits, matrix))
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'Not a unitary matrix' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
