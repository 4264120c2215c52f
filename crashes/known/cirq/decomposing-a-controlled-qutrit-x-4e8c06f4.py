# Cirq 1.7.0: cirq.decompose_once raises ValueError on n=2, d=3, a=ControlledOperation(k=2, g=qutrit_Z(s=-0.5)) (Wrong shape of qids for <cirq.Z>)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import functools
import traceback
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

try:
    op = cirq.ControlledOperation([cirq.LineQid(0, 3), cirq.LineQid(1, 3)][:1], cirq.ZPowGate(exponent=1.0, global_shift=-0.5, dimension=3).on(*[cirq.LineQid(0, 3), cirq.LineQid(1, 3)][1:]), [1])
    actual = matrix_on(cirq.decompose_once(op, op), 2, 3)
    expected = matrix_on(op, 2, 3)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'Wrong shape of qids for' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
