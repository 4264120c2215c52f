# PennyLane 0.45.1: cancel_inverses raises ValueError on [state_preparation; inverse state_preparation] (The truth value of an array with more than one element is ambiguous)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
import pennylane as qml

qubits = [0, 1, 2]
with qml.tape.QuantumTape() as circuit:
    qml.StatePrep(np.array([-0.10965434960889654, 0.25383077231678913, 0.20855997062646983, 0.6500529622971729, 0.0717606510348173, 0.31848526209370914, -0.5142966818756671, 0.2939323345630897]), wires=[2, 0, 1])
    qml.adjoint(qml.StatePrep(np.array([-0.10965434960889654, 0.25383077231678913, 0.20855997062646983, 0.6500529622971729, 0.0717606510348173, 0.31848526209370914, -0.5142966818756671, 0.2939323345630897]), wires=[2, 0, 1]))
    qml.probs(wires=qubits)

try:
    compiled = circuit.copy()
    [compiled], _ = qml.transforms.cancel_inverses(compiled)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'The truth value of an array with more than one' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
