# Qiskit 2.6.3: SabreLayout raises DAGCircuitError on [measure; x], with a classical variable and layout_method=sabre (already present in the circuit)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister, transpile
from qiskit.circuit.classical import expr, types
from qiskit.transpiler import CouplingMap

qr = QuantumRegister(3, 'q')
cr = ClassicalRegister(1, 'flag')
circuit = QuantumCircuit(qr, cr)
var = circuit.add_var('var', expr.lift(0, types.Uint(1)))
circuit.measure(0, 0)
circuit.x(2)

try:
    edges = [(0, 1), (2, 3), (1, 0), (3, 2)]
    coupling_map = CouplingMap(edges)
    compiled = transpile(circuit, optimization_level=0, coupling_map=coupling_map, seed_transpiler=0, layout_method='sabre')
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'DAGCircuitError' and 'already present in the circuit' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
