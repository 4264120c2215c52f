# Qiskit 2.6.3: GateDirection panics on [cx], with a classical variable, after TrivialLayout and SabreSwap (not implemented: Inferring variable mapping in substitute_node_with_dag is not …)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.circuit.classical import expr, types
from qiskit.transpiler import CouplingMap, PassManager
from qiskit.transpiler.passes import ApplyLayout, EnlargeWithAncilla, FullAncillaAllocation, GateDirection, SabreSwap, TrivialLayout

circuit = QuantumCircuit(2)
var = circuit.add_var('var1', expr.lift(0, types.Uint(1)))
circuit.cx(1, 0)

sys.excepthook = sys.__excepthook__  # a panic may be printed through it on its way up
try:
    edges = [(0, 1)]
    coupling_map = CouplingMap(edges)
    compiled = PassManager([
        TrivialLayout(coupling_map), FullAncillaAllocation(coupling_map), EnlargeWithAncilla(), ApplyLayout(),
        SabreSwap(coupling_map, seed=0, trials=1),
        GateDirection(coupling_map),
    ]).run(circuit)
except BaseException as error:  # a Rust panic is not an Exception
    traceback.print_exc()
    if type(error).__name__ == 'PanicException' and 'not implemented: Inferring variable mapping in substitute_node_with_dag is not implemented' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
