# Qiskit 2.6.3: CollectCliffords raises QiskitError on [subcircuit], with min_block_size=1 and matrix_based=True (Cannot apply Instruction with classical bits: sub)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import CollectCliffords

def subcircuit():
    block = QuantumCircuit(1, 1, name='sub')
    return block
circuit = QuantumCircuit(1, 1)
circuit.append(subcircuit().to_instruction(), [0], [0])

try:
    compiled = PassManager([CollectCliffords(min_block_size=1, matrix_based=True)]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'QiskitError' and 'Cannot apply Instruction with classical bits' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
