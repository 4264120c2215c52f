# Qiskit 2.6.3: ConsolidateBlocks raises DAGCircuitError on [h; x], with collector=multi (Number of qubits in the replacement operation (2) is not equal to the number of…)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import CollectMultiQBlocks, ConsolidateBlocks

circuit = QuantumCircuit(1)
circuit.h(0)
circuit.x(0)

try:
    basis = ['rzz']
    compiled = PassManager([CollectMultiQBlocks(), ConsolidateBlocks(basis_gates=basis)]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'DAGCircuitError' and 'Number of qubits in the replacement operation' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
