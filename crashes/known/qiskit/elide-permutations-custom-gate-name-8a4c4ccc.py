# Qiskit 2.6.3: ElidePermutations panics on [subcircuit named 'permutation'] (index out of bounds: the len is 0 but the index is 0)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import ElidePermutations

def subcircuit():
    block = QuantumCircuit(3, name='permutation')
    return block
circuit = QuantumCircuit(3)
circuit.append(subcircuit().to_gate(), [0, 1, 2])

sys.excepthook = sys.__excepthook__  # a panic may be printed through it on its way up
try:
    compiled = PassManager([ElidePermutations()]).run(circuit)
except BaseException as error:  # a Rust panic is not an Exception
    traceback.print_exc()
    if type(error).__name__ == 'PanicException' and 'index out of bounds' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
