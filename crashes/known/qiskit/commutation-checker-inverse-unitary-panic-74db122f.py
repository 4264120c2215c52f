# Qiskit 2.6.3: CommutativeInverseCancellation panics on [inverse power -0.5 of ccx; x] (called `Result::unwrap()` on an `Err` value: ShapeError/IncompatibleLayout: inc…)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.circuit.library import CCXGate
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import CommutativeInverseCancellation

circuit = QuantumCircuit(3)
circuit.append(CCXGate().power(-0.5).inverse(), [2, 1, 0])
circuit.x(0)

sys.excepthook = sys.__excepthook__  # a panic may be printed through it on its way up
try:
    compiled = PassManager([CommutativeInverseCancellation()]).run(circuit)
except BaseException as error:  # a Rust panic is not an Exception
    traceback.print_exc()
    if type(error).__name__ == 'PanicException' and '` on an `Err` value' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
