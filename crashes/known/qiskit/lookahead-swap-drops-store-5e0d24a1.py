# Qiskit 2.6.3: LookaheadSwap drops store from [store], after TrivialLayout
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister
from qiskit.circuit.classical import expr
from qiskit.transpiler import CouplingMap, PassManager
from qiskit.transpiler.passes import ApplyLayout, EnlargeWithAncilla, FullAncillaAllocation, LookaheadSwap, TrivialLayout

qr = QuantumRegister(1, 'q')
cr = ClassicalRegister(1, 'c')
circuit = QuantumCircuit(qr, cr)
circuit.store(cr[0], expr.equal(cr[0], expr.lift(False)))

edges = [(0, 1), (1, 0)]
coupling_map = CouplingMap(edges)
compiled = PassManager([
    TrivialLayout(coupling_map), FullAncillaAllocation(coupling_map), EnlargeWithAncilla(), ApplyLayout(),
    LookaheadSwap(coupling_map),
]).run(circuit)

expected, actual = [item.name for item in circuit.data], [item.name for item in compiled.data]
print(f"expected: {expected}\nactual:   {actual}")
sys.exit(1 if actual == [] else 0)
