# PennyLane 0.45.1: is_commuting raises WireError on [controlled global phase; subcircuit {x; h twice; …}] (Expected a Wires object; got {} of type <class 'dict'>)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import pennylane as qml

def commuted(circuit):
    """Exchanges each pair of neighbours that is said to commute."""
    ops = list(circuit.operations)
    for at in range(len(ops) - 1):
        if qml.is_commuting(ops[at], ops[at + 1]):
            ops[at:at + 2] = (ops[at + 1], ops[at])
    return circuit.copy(operations=ops)

qubits = [0]
with qml.tape.QuantumTape() as circuit:
    qml.ctrl(qml.GlobalPhase(-0.0), 0)
    qml.prod(qml.X(0), qml.H(0), qml.H(0), qml.X(0))
    qml.probs(wires=qubits)

try:
    compiled = circuit.copy()
    compiled = commuted(compiled)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'WireError' and 'Expected a Wires object; got' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DeviceError', 'NotImplementedError', 'OperatorPropertyUndefined', 'QuantumFunctionError', 'ValueError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
