# TKET 2.18.5: DecomposeBoxes changes the global phase of [unitary twice], after QControlBox
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from pytket.circuit import CircBox, Circuit, QControlBox, Unitary2qBox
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
q = circuit.add_q_register('q', 2)
circuit.add_gate(Unitary2qBox(np.array([[0.0, 1.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 0.0]])), [q[1], q[0]])
circuit.add_gate(Unitary2qBox(np.array([[0.0, 1.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 0.0]])), [q[1], q[0]])
qubits = q.to_list()

compiled = circuit.copy()
box = QControlBox(CircBox(flattened(compiled)), 3, [True, True, True])
controlled = blank_like(compiled)
controls = controlled.add_q_register('controls1', 3).to_list()
controlled.X(controls[0])
controlled.X(controls[1])
controlled.X(controls[2])
controlled.add_gate(box, controls + compiled.qubits)
controlled.X(controls[-1])
controlled.add_gate(box, controls + compiled.qubits)
controlled.X(controls[-1])
controlled.X(controls[0])
controlled.X(controls[1])
controlled.X(controls[2])
compiled = controlled
DecomposeBoxes().apply(compiled)

expected = logical_part(circuit.get_unitary(), circuit.qubits, qubits, qubits)
actual = logical_part(compiled.get_unitary(), compiled.qubits, qubits, qubits)
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
