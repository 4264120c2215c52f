# Cirq 1.7.0: PauliString.__pow__ gives a wrong value for a=(c=2)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import functools
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np

def in_turn(matrices, size):
    return functools.reduce(lambda earlier, later: later @ earlier, matrices, np.eye(size, dtype=complex))

def placed_on(matrix, wires, width, levels=2):
    order = np.argsort([*wires, *(wire for wire in range(width) if wire not in wires)])
    whole = np.kron(matrix, np.eye(levels ** (width - len(wires)))).reshape([levels] * 2 * width)
    return whole.transpose([*order, *order + width]).reshape(levels ** width, -1)

def places(qubits):
    return [qubit.x for qubit in qubits]

def matrix_on(ops, width, levels=2):
    """The product of the operations' own matrices, on the first wires of a line."""
    flat = cirq.flatten_to_ops(ops)
    return in_turn((placed_on(cirq.unitary(op), places(op.qubits), width, levels) for op in flat), levels ** width)

expected = [[-1.0, 0.0], [0.0, -1.0]]
actual = matrix_on(cirq.PauliString(dict(zip([cirq.q(0)], 'X')), coefficient=1j) ** 2, 1)

print("expected:", expected, "actual:", actual, sep="\n")
sys.exit(0 if np.shape(actual) == np.shape(expected) and np.allclose(actual, expected, atol=1e-07) else 1)
