# PennyLane 0.45.1: decompose raises TypeError on [controlled power 3 of x] (make_pow_decomp_with_period.<locals>._impl_using_reconstructor() missing 2 requ…)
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

qubits = [0, 1]
with qml.tape.QuantumTape() as circuit:
    qml.ctrl(qml.pow(qml.X(1), 3), 0)
    qml.probs(wires=qubits)

try:
    compiled = circuit.copy()
    with decomposition_graph():
        [compiled], _ = qml.transforms.decompose(compiled, gate_set=['RX', 'RY', 'RZ', 'CNOT', 'GlobalPhase', 'Identity'])
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TypeError' and 'required keyword-only arguments' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DeviceError', 'NotImplementedError', 'OperatorPropertyUndefined', 'QuantumFunctionError', 'ValueError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
