# Qiskit 2.6.3: ConsolidateBlocks raises IndexError on [if; cx] (node index in run or block was not a valid operation)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import CollectMultiQBlocks, ConsolidateBlocks

qr = QuantumRegister(2, 'q')
cr = ClassicalRegister(1, 'c')
circuit = QuantumCircuit(qr, cr)
with circuit.if_test((cr, 1)):
    pass
circuit.cx(0, 1)

try:
    compiled = PassManager([
        CollectMultiQBlocks(max_block_size=3), ConsolidateBlocks(force_consolidate=True),
        ConsolidateBlocks(),
    ]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'IndexError' and 'node index in run or block was not a valid' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
