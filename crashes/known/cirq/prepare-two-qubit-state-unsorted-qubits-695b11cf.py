# Cirq 1.7.0: prepare_two_qubit_state_using_cz changes the meaning of [h; rx; cz], with several registers
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
from math import pi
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

qubits = q = cirq.LineQubit.range(1) + cirq.GridQubit.rect(1, 1, top=1)
circuit = cirq.Circuit(cirq.H(q[0]), cirq.rx(pi / 4).on(q[1]), cirq.CZ(q[1], q[0]))

compiled = circuit.copy()
matrix = unitary(compiled, qubits)
compiled = cirq.Circuit(cirq.prepare_two_qubit_state_using_cz(*qubits, matrix[:, 0]))

expected, actual = circuit.unitary(qubits)[:, 0], compiled.unitary(qubits)[:, 0]  # from all zeros
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
