# Qiskit 2.6.3: UnrollForLoops raises CircuitError on [for loop {for loop {symbolic rz}}], with a loop variable (Cannot bind parameters (_loop_i_0) not present in the circuit)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import UnrollForLoops

circuit = QuantumCircuit(1)
with circuit.for_loop(range(1)) as index:
    with circuit.for_loop(()):
        circuit.rz(index, 0)

try:
    compiled = PassManager([UnrollForLoops()]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'CircuitError' and 'not present in the circuit.' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
