# Qiskit 2.6.3: LookaheadSwap raises TranspilerError on [cx 4 times], with initial_layout=(3, 0, 1, 2) and routing_method=lookahead (Lookahead failed to find a swap which mapped gates or improved layou…
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, transpile
from qiskit.transpiler import CouplingMap

circuit = QuantumCircuit(4)
circuit.cx(2, 0)
circuit.cx(2, 0)
circuit.cx(2, 3)
circuit.cx(0, 1)

try:
    edges = [(0, 1), (1, 2), (2, 3), (1, 0), (2, 1), (3, 2)]
    coupling_map = CouplingMap(edges)
    compiled = transpile(circuit, optimization_level=0, coupling_map=coupling_map, initial_layout=[3, 0, 1, 2], seed_transpiler=0, routing_method='lookahead')
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TranspilerError' and 'Lookahead failed to find a swap which mapped gates or' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
