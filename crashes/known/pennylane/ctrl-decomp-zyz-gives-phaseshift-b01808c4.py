# PennyLane 0.45.1: ctrl_decomp_zyz changes the meaning of [cp]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
from math import pi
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
    qml.ControlledPhaseShift(-2 * pi, [1, 0])
    qml.probs(wires=qubits)

compiled = rewritten(circuit, lambda op: qml.ops.ctrl_decomp_zyz(op.base, op.control_wires) if isinstance(op, qml.ops.Controlled) and is_small(op.base, 1) and all(op.control_values) and abs(np.linalg.det(op.base.matrix()) - 1) < 1e-12 else [op])

expected, actual = qml.matrix(circuit, wire_order=qubits), qml.matrix(compiled, wire_order=qubits)
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
