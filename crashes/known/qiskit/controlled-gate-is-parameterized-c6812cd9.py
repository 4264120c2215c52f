# Qiskit 2.6.3: ConsolidateBlocks raises TypeError on [cx; symbolic crz], with collector=3q (Parameter expression with unbound parameters {Standalone { name: "phi", uuid: 5…)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.circuit import Parameter
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import CollectMultiQBlocks, ConsolidateBlocks

theta = Parameter('phi')
circuit = QuantumCircuit(3)
circuit.cx(2, 1)
circuit.crz(theta, 1, 0)

try:
    compiled = PassManager([CollectMultiQBlocks(max_block_size=3), ConsolidateBlocks()]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TypeError' and 'Parameter expression with unbound parameters' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
