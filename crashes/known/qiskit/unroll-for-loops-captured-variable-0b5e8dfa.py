# Qiskit 2.6.3: UnrollForLoops raises DAGCircuitError on [for loop {store}], with a bit that is written twice and a classical variable (already present in the circuit)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import UnrollForLoops

qr = QuantumRegister(1, 'q')
cr = ClassicalRegister(1, 'c')
circuit = QuantumCircuit(qr, cr)
var = circuit.add_var('var', False)
with circuit.for_loop(range(1, 2, 1)):
    circuit.store(cr[0], var)

try:
    compiled = PassManager([UnrollForLoops()]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'DAGCircuitError' and 'already present in the circuit' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
