# Qiskit 2.6.3: LookaheadSwap raises IndexError on [global phase], after TrivialLayout (tuple index out of range)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.circuit.library import GlobalPhaseGate
from qiskit.transpiler import CouplingMap, PassManager
from qiskit.transpiler.passes import ApplyLayout, EnlargeWithAncilla, FullAncillaAllocation, LookaheadSwap, TrivialLayout

circuit = QuantumCircuit(1)
circuit.append(GlobalPhaseGate(0.0), [])

try:
    edges = [(0, 1), (1, 0)]
    coupling_map = CouplingMap(edges)
    compiled = PassManager([
        TrivialLayout(coupling_map), FullAncillaAllocation(coupling_map), EnlargeWithAncilla(), ApplyLayout(),
        LookaheadSwap(coupling_map),
    ]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'IndexError' and 'tuple index out of range' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
