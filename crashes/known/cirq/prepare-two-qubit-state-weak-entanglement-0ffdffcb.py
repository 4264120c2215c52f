# Cirq 1.7.0: prepare_two_qubit_state_using_cz loses precision on [unitary; rzz]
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

qubits = q = cirq.LineQubit.range(2)
circuit = cirq.Circuit(
    cirq.MatrixGate(np.array([[0.0023307221723571914, 0.0331649507136407-0.03500537031191325j, 0.03316495071364067-0.03500537031191327j, -0.05382966546762574-0.996216018259481j], [-0.03316495071364067-0.03500537031191323j, 0.002330722172357136, -0.9976692778276427, 0.03316495071364069-0.035005370311913184j], [-0.03316495071364067-0.03500537031191323j, -0.997669277827643, 0.0023307221723569693, 0.0331649507136407-0.03500537031191324j], [-0.0538296654676257+0.9962160182594809j, -0.03316495071364067-0.03500537031191322j, -0.03316495071364064-0.035005370311913205j, 0.002330722172357509]])).on(q[1], q[0]),
    cirq.ZZPowGate(exponent=0.25, global_shift=-0.5).on(q[0], q[1]),
)

compiled = circuit.copy()
matrix = unitary(compiled, qubits)
compiled = cirq.Circuit(cirq.prepare_two_qubit_state_using_cz(*qubits, matrix[:, 0]))

expected, actual = circuit.unitary(qubits)[:, 0], compiled.unitary(qubits)[:, 0]  # from all zeros
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.001) else 1)
