# PennyLane 0.45.1: simplify raises IndexError on [controlled global phase], after generator (tuple index out of range)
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

qubits = [0]
with qml.tape.QuantumTape() as circuit:
    qml.ctrl(qml.GlobalPhase(-0.0), 0)
    qml.probs(wires=qubits)

try:
    compiled = circuit.copy()
    compiled = rewritten(compiled, lambda op: [qml.exp(op.generator(), 1j * op.data[0])] if is_small(op, 4) and op.has_generator and op.num_params == 1 and np.isreal(op.data[0]) else [op])
    [compiled], _ = qml.simplify(compiled)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'IndexError' and 'tuple index out of range' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DeviceError', 'NotImplementedError', 'OperatorPropertyUndefined', 'QuantumFunctionError', 'ValueError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
