#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# unexpected-refusal: DAGCircuitError: 'already present in the circuit'

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

from qiskit import QuantumCircuit, QuantumRegister
from qiskit.circuit.classical import expr, types
from qiskit.transpiler import CouplingMap, PassManager
from qiskit.transpiler.passes import ApplyLayout, BasicSwap, EnlargeWithAncilla, FullAncillaAllocation, TrivialLayout


qr = QuantumRegister(1, 'q')
circuit = QuantumCircuit(qr)
var = circuit.add_var('var1', expr.lift(0, types.Uint(1)))

try:
    edges = [(0, 1), (1, 0)]
    coupling_map = CouplingMap(edges)
    compiled = PassManager([
        TrivialLayout(coupling_map), FullAncillaAllocation(coupling_map), EnlargeWithAncilla(), ApplyLayout(),
        BasicSwap(coupling_map),
    ]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'DAGCircuitError' and 'already present in the circuit' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
