# PennyLane 0.45.1: simplify changes the meaning of [u3], after pow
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

qubits = ['anc_0']
with qml.tape.QuantumTape() as circuit:
    qml.Rot(pi, -0.0, 0.0, 'anc_0')
    qml.GlobalPhase(-pi / 2)
    qml.probs(wires=qubits)

compiled = rewritten(circuit, lambda op: [qml.pow(op, 7, lazy=False), qml.QubitUnitary(np.linalg.matrix_power(op.matrix(), 1 - 7), op.wires)] if is_small(op, 4) else [op])
[compiled], _ = qml.simplify(compiled)

expected, actual = qml.matrix(circuit, wire_order=qubits), qml.matrix(compiled, wire_order=qubits)
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
