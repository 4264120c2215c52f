# Qiskit 2.6.3: SabreSwap panics on [for loop {cx; x}], after TrivialLayout (called `Option::unwrap()` on a `None` value)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.transpiler import CouplingMap, PassManager
from qiskit.transpiler.passes import ApplyLayout, EnlargeWithAncilla, FullAncillaAllocation, SabreSwap, TrivialLayout

circuit = QuantumCircuit(3)
with circuit.for_loop(range(1)):
    circuit.cx(0, 1)
    circuit.x(2)

sys.excepthook = sys.__excepthook__  # a panic may be printed through it on its way up
try:
    edges = [(1, 3), (2, 0), (3, 1), (0, 2)]
    coupling_map = CouplingMap(edges)
    compiled = PassManager([
        TrivialLayout(coupling_map), FullAncillaAllocation(coupling_map), EnlargeWithAncilla(), ApplyLayout(),
        SabreSwap(coupling_map, seed=0, trials=1),
    ]).run(circuit)
except BaseException as error:  # a Rust panic is not an Exception
    traceback.print_exc()
    if type(error).__name__ == 'PanicException' and 'called `Option::' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
