# PennyLane 0.45.1: commutation_dag raises AttributeError on [subcircuit {u}] ('Prod' object has no attribute 'control_wires')
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
from math import pi
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import networkx
import pennylane as qml

qubits = [0]
with qml.tape.QuantumTape() as circuit:
    qml.prod(qml.GlobalPhase(-pi / 2), qml.Rot(pi, 0.0, 0.0, 0))
    qml.probs(wires=qubits)

try:
    compiled = circuit.copy()
    graph = qml.commutation_dag(compiled).graph
    order = networkx.lexicographical_topological_sort(graph, key=lambda node: -node)
    compiled = compiled.copy(operations=[compiled.operations[node] for node in order])
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'AttributeError' and 'object has no attribute' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DeviceError', 'NotImplementedError', 'OperatorPropertyUndefined', 'QuantumFunctionError', 'ValueError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
