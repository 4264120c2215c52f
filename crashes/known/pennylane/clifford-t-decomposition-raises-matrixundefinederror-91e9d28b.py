# PennyLane 0.45.1: clifford_t_decomposition raises MatrixUndefinedError on [measure] (Operator must define a matrix, sparse matrix, or decomposition for use with qp.…)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import pennylane as qml

qubits = [0]
with qml.tape.QuantumTape() as circuit:
    m0 = qml.measure(0)
    qml.probs(op=m0)
    qml.probs(wires=qubits)

try:
    compiled = circuit.copy()
    [compiled], _ = qml.clifford_t_decomposition(compiled)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'MatrixUndefinedError' and 'Operator must define a matrix, sparse matrix, or decomposition for' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
