# Cirq 1.7.0: RouteCQC raises IndexError on [cx], with lookahead_radius=1 (list index out of range)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import networkx

qubits = q = cirq.LineQubit.range(2)
circuit = cirq.Circuit(cirq.CNOT(q[1], q[0]))

try:
    compiled = circuit.copy()
    edges = [(0, 1), (1, 2)]
    graph = networkx.Graph([(cirq.q(a), cirq.q(b)) for a, b in edges])
    mapper = cirq.HardCodedInitialMapper(dict(zip(qubits + cirq.NamedQubit.range(1, prefix='spare '), map(cirq.q, [0, 2, 1]))))
    compiled, placement, swaps = cirq.RouteCQC(graph).route_circuit(compiled, lookahead_radius=1, initial_mapper=mapper)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'IndexError' and 'list index out of range' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['NotImplementedError', 'QasmException', 'ValueError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
