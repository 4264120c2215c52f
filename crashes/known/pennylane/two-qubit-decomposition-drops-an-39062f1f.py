# PennyLane 0.45.1: two_qubit_decomposition loses precision on [rzz]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
import pennylane as qml

def is_measurement(op):
    return op.name == 'MidMeasureMP'

def leaves(ops):
    """The operations that do something, with those opened that have no matrix or a very large one."""
    for op in ops:
        if isinstance(op, qml.ops.Conditional):
            yield from (qml.ops.Conditional(op.meas_val, part) for part in leaves([op.base]))
        elif isinstance(op, qml.ops.Prod) and (not op.operands):
            continue
        elif is_measurement(op) or (op.has_matrix and (len(op.wires) <= 7 or isinstance(op, qml.ops.Controlled))):
            yield op
        elif op.name not in ('Allocate', 'Deallocate'):
            yield from (leaves(op.decomposition()) if op.has_decomposition else [op])

def apply(matrix, axes, state):
    """Applies a gate whose most significant qubit is axes[0]."""
    count = len(axes)
    gate = np.asarray(matrix).reshape((2,) * (2 * count))
    return np.moveaxis(np.tensordot(gate, state, (list(range(count, 2 * count)), list(axes))), range(count), axes)

def wires_of(circuit):
    return list(dict.fromkeys((wire for op in leaves(circuit.operations) for wire in op.wires)))

def unitary(circuit, wires):
    """Any other wire is a work wire, which starts and ends in |0>."""
    order = list(dict.fromkeys([*wires, *wires_of(circuit)]))
    size, work = (2 ** len(wires), 2 ** (len(order) - len(wires)))
    matrix = np.kron(np.eye(size), np.eye(work, 1)).reshape([2] * len(order) + [size])
    for op in leaves(circuit.operations):
        matrix = apply(op.matrix(), [order.index(wire) for wire in op.wires], matrix)
    return matrix.reshape(size, work, size)[:, 0]

qubits = [0, 1]
with qml.tape.QuantumTape() as circuit:
    qml.IsingZZ(6.28, [1, 0])
    qml.probs(wires=qubits)

compiled = circuit.copy()
matrix = unitary(compiled, qubits)
compiled = compiled.copy(operations=qml.ops.two_qubit_decomposition(matrix, qubits))

expected, actual = qml.matrix(circuit, wire_order=qubits), qml.matrix(compiled, wire_order=qubits)
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.002) else 1)
