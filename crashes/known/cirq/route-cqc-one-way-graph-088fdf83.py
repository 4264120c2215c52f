#!/usr/bin/env python3
# Seen with Cirq 1.7.0.
# crash: NetworkXError: Found infinite path length because the digraph is not strongly connected

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

import cirq
import networkx


qubits = q = cirq.LineQubit.range(1)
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
