# TKET 2.18.5: DecomposeBoxes changes the meaning of [pauli_evolution], after QControlBox
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from pytket.circuit import CircBox, Circuit, Pauli, PauliExpCommutingSetBox, QControlBox
from pytket.passes import DecomposeBoxes

def blank_like(circuit):
    """An empty circuit on the same qubits and bits."""
    blank = Circuit()
    for qubit in circuit.qubits:
        blank.add_qubit(qubit)
    for bit in circuit.bits:
        blank.add_bit(bit)
    return blank

def logical_part(matrix, wires, initial, final):
    """The matrix from the input's qubits where they start to where they end; other wires start and end in |0>."""
    count, spare = (len(wires), len(wires) - len(initial))
    rows, columns = ([wires.index(w) for w in [*(w for w in wires if w not in own), *own]] for own in (final, initial))
    tensor = matrix.reshape([2] * (2 * count)).transpose(rows + [count + column for column in columns])
    size = 2 ** (count - spare)
    return tensor.reshape(2 ** count, 2 ** count)[:size, :size]

def flattened(circuit):
    """A copy on the default registers."""
    copy = circuit.copy()
    copy.flatten_registers()
    return copy

circuit = Circuit()
q = circuit.add_q_register('q', 4)
circuit.add_gate(PauliExpCommutingSetBox([([Pauli.Z, Pauli.Z, Pauli.I, Pauli.I], -2.5699999999999994), ([Pauli.I, Pauli.Z, Pauli.Z, Pauli.I], -2), ([Pauli.Z, Pauli.Z, Pauli.Z, Pauli.Z], 4), ([Pauli.Z, Pauli.I, Pauli.I, Pauli.Z], 2), ([Pauli.Z, Pauli.Z, Pauli.Z, Pauli.Z], 0), ([Pauli.Z, Pauli.Z, Pauli.Z, Pauli.Z], 0)]), [q[3], q[0], q[2], q[1]])
qubits = q.to_list()

compiled = circuit.copy()
box = QControlBox(CircBox(flattened(compiled)), 1, [True])
controlled = blank_like(compiled)
controls = controlled.add_q_register('controls1', 1).to_list()
controlled.X(controls[0])
controlled.add_gate(box, controls + compiled.qubits)
controlled.X(controls[-1])
controlled.add_gate(box, controls + compiled.qubits)
controlled.X(controls[-1])
controlled.X(controls[0])
compiled = controlled
DecomposeBoxes().apply(compiled)

expected = logical_part(circuit.get_unitary(), circuit.qubits, qubits, qubits)
actual = logical_part(compiled.get_unitary(), compiled.qubits, qubits, qubits)
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
worst = abs(expected - actual).max(axis=0).argmax()
print(f"column {worst}\nexpected: {expected[:, worst].round(3)}\nactual: {actual[:, worst].round(3)}")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
