# Cirq 1.7.0: RouteCQC raises NetworkXError on an empty circuit (Found infinite path length because the digraph is not strongly connected)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import networkx

q = cirq.LineQubit.range(1)
circuit = cirq.Circuit()

try:
    compiled = circuit.copy()
    edges = [(0, 1)]
    graph = networkx.DiGraph([(cirq.q(a), cirq.q(b)) for a, b in edges])
    compiled, placement, swaps = cirq.RouteCQC(graph).route_circuit(compiled)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'NetworkXError' and 'Found infinite path length because the digraph is not strongly' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['NotImplementedError', 'QasmException', 'ValueError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
