# Qiskit 2.6.3: Decompose panics on an empty circuit, with a classical variable and apply_synthesis=True (called `Option::unwrap()` on a `None` value)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import Decompose

circuit = QuantumCircuit(1)
var = circuit.add_var('var1', False)

sys.excepthook = sys.__excepthook__  # a panic may be printed through it on its way up
try:
    compiled = PassManager([Decompose(apply_synthesis=True)]).run(circuit)
except BaseException as error:  # a Rust panic is not an Exception
    traceback.print_exc()
    if type(error).__name__ == 'PanicException' and 'called `Option::' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
