# PennyLane 0.45.1: compile raises ValueError on [phase_oracle] (PauliX: wrong number of wires)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import pennylane as qml

qubits = [0]
with qml.tape.QuantumTape() as circuit:
    qml.FlipSign(0, wires=[0])
    qml.FlipSign(1, wires=[0])
    qml.probs(wires=qubits)

try:
    compiled = circuit.copy()
    [compiled], _ = qml.compile(compiled)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'PauliX: wrong number of wires.' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
