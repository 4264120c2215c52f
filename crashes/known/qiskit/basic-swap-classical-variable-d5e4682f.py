# Qiskit 2.6.3: BasicSwap raises DAGCircuitError on an empty circuit, with a classical variable, after TrivialLayout (already present in the circuit)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.circuit.classical import expr, types
from qiskit.transpiler import CouplingMap, PassManager
from qiskit.transpiler.passes import ApplyLayout, BasicSwap, EnlargeWithAncilla, FullAncillaAllocation, TrivialLayout

circuit = QuantumCircuit(1)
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
