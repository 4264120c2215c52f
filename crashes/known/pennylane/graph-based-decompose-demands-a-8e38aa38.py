# PennyLane 0.45.1: decompose raises DecompositionError on [inverse controlled controlled inverse inverse subcircuit {p}; inverse controlled controlled inverse inverse rz] (The circuit requires at leas…
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import contextlib
import traceback
from math import pi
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

qubits = [0, 1, 2, 3]
with qml.tape.QuantumTape() as circuit:
    qml.adjoint(qml.ctrl(qml.ctrl(qml.adjoint(qml.adjoint(qml.PhaseShift(-2 * pi, 3))), [2, 1], work_wires=['clean0'], work_wire_type='zeroed'), 0, work_wires=['clean0'], work_wire_type='zeroed'))
    qml.adjoint(qml.ctrl(qml.ctrl(qml.adjoint(qml.adjoint(qml.exp(qml.Z(3), -2.356194490192345j))), [2, 1], work_wires=['clean0'], work_wire_type='zeroed'), 0, work_wires=['clean0'], work_wire_type='zeroed'))
    qml.probs(wires=qubits)

try:
    compiled = circuit.copy()
    with decomposition_graph():
        [compiled], _ = qml.transforms.decompose(compiled, gate_set=['RX', 'RY', 'RZ', 'CNOT', 'GlobalPhase', 'Identity'])
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'DecompositionError' and 'The circuit requires at least' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DeviceError', 'NotImplementedError', 'OperatorPropertyUndefined', 'QuantumFunctionError', 'ValueError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
