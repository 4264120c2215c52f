# PennyLane 0.45.1: diagonalizing_gates changes the meaning of [subcircuit {cx; h twice}]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
import pennylane as qml

def is_measurement(op):
    return op.name == 'MidMeasureMP'

def rewritten(circuit, rule):
    """Each gate gives way to the operations that the rule returns for it."""
    ops = []
    for op in circuit.operations:
        is_gate = not (is_measurement(op) or isinstance(op, (qml.ops.Conditional, qml.Barrier)))
        ops += rule(op) if is_gate else [op]
    return circuit.copy(operations=ops)

def is_small(op, widest):
    return op.has_matrix and 0 < len(op.wires) <= widest

qubits = [0, 1, 2, 3]
with qml.tape.QuantumTape() as circuit:
    qml.prod(qml.H(3), qml.H(3), qml.CNOT([3, 0]))
    qml.probs(wires=qubits)

compiled = rewritten(circuit, lambda op: [*op.diagonalizing_gates(), qml.QubitUnitary(np.diag(op.eigvals()), op.wires), *map(qml.adjoint, op.diagonalizing_gates()[::-1])] if is_small(op, 4) and op.has_diagonalizing_gates else [op])

expected, actual = qml.matrix(circuit, wire_order=qubits), qml.matrix(compiled, wire_order=qubits)
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
worst = abs(expected - actual).max(axis=0).argmax()
print(f"column {worst}\nexpected: {expected[:, worst].round(3)}\nactual: {actual[:, worst].round(3)}")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
