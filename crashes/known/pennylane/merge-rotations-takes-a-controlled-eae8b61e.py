# PennyLane 0.45.1: merge_rotations raises ValueError on [crz; cs] (need at least one array to stack)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import pennylane as qml

qubits = [0, 1]
with qml.tape.QuantumTape() as circuit:
    qml.CRZ(0.0, [1, 0])
    qml.ctrl(qml.S(0), 1)
    qml.probs(wires=qubits)

try:
    compiled = circuit.copy()
    [compiled], _ = qml.transforms.merge_rotations(compiled)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'need at least one array to stack' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
