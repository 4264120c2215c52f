# PennyLane 0.45.1: cancel_inverses raises ValueError on [inverse controlled s; controlled u1] (zip() argument 2 is longer than argument 1)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import pennylane as qml

qubits = [0, 1]
with qml.tape.QuantumTape() as circuit:
    qml.adjoint(qml.ctrl(qml.S(0), 1))
    qml.ctrl(qml.U1(0.0, 0), 1)
    qml.probs(wires=qubits)

try:
    compiled = circuit.copy()
    [compiled], _ = qml.transforms.cancel_inverses(compiled)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'is longer than argument' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
