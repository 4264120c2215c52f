# PennyLane 0.45.1: ctrl_decomp_bisect raises ValueError on [crz] (MultiControlledX: wrong number of wires)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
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

qubits = [0, 1]
with qml.tape.QuantumTape() as circuit:
    qml.CRZ(0.0, [0, 1])
    qml.probs(wires=qubits)

try:
    compiled = circuit.copy()
    compiled = rewritten(compiled, lambda op: qml.ops.ctrl_decomp_bisect(op.base, op.control_wires) if isinstance(op, qml.ops.Controlled) and is_small(op.base, 1) and all(op.control_values) and abs(np.linalg.det(op.base.matrix()) - 1) < 1e-12 else [op])
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'MultiControlledX: wrong number of wires.' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
