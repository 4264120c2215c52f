# PennyLane 0.45.1: sparse_matrix raises SparseMatrixUndefinedError on [power 2 of cx]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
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

qubits = [0, 1]
with qml.tape.QuantumTape() as circuit:
    qml.pow(qml.CNOT([1, 0]), 2)
    qml.probs(wires=qubits)

try:
    compiled = circuit.copy()
    compiled = rewritten(compiled, lambda op: [qml.QubitUnitary(op.sparse_matrix(op.wires[::-1]).toarray(), op.wires[::-1])] if is_small(op, 5) and op.has_sparse_matrix else [op])
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'SparseMatrixUndefinedError':
        sys.exit(1)
    sys.exit(2)
print("no error")
