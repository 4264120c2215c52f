# PennyLane 0.45.1: decompose raises NotImplementedError on [inverse inverse inverse global phase]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import contextlib
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import pennylane as qml

@contextlib.contextmanager
def decomposition_graph():
    qml.decomposition.enable_graph()
    try:
        yield
    finally:
        qml.decomposition.disable_graph()

qubits = [0]
with qml.tape.QuantumTape() as circuit:
    qml.adjoint(qml.adjoint(qml.adjoint(qml.GlobalPhase(-0.0))))
    qml.probs(wires=qubits)

try:
    compiled = circuit.copy()
    with decomposition_graph():
        [compiled], _ = qml.transforms.decompose(compiled, gate_set=['RX', 'RY', 'RZ', 'CNOT', 'GlobalPhase', 'Identity'])
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'NotImplementedError':
        sys.exit(1)
    sys.exit(2)
print("no error")
