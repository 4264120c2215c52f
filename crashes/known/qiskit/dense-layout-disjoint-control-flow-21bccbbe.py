# Qiskit 2.6.3: DenseLayout panics on [x 3 times; if] (caller should ensure uniqueness and capacity bounds: Duplicate { key: Clbit(0),…)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister
from qiskit.transpiler import CouplingMap, PassManager
from qiskit.transpiler.passes import ApplyLayout, DenseLayout, EnlargeWithAncilla, FullAncillaAllocation

qr = QuantumRegister(3, 'q')
cr = ClassicalRegister(1, 'flag0')
circuit = QuantumCircuit(qr, cr)
circuit.x(0)
circuit.x(2)
circuit.x(1)
with circuit.if_test((cr, 1)):
    pass

sys.excepthook = sys.__excepthook__  # a panic may be printed through it on its way up
try:
    edges = [(0, 1), (2, 3), (1, 0), (3, 2)]
    coupling_map = CouplingMap(edges)
    compiled = PassManager([DenseLayout(coupling_map), FullAncillaAllocation(coupling_map), EnlargeWithAncilla(), ApplyLayout()]).run(circuit)
except BaseException as error:  # a Rust panic is not an Exception
    traceback.print_exc()
    if type(error).__name__ == 'PanicException' and 'caller should ensure uniqueness and capacity bounds' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
