# Qiskit 2.6.3: SubstitutePi4Rotations panics on [rz; global phase] (internal error: entered unreachable code: This is only called for rotation gates)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.circuit.library import GlobalPhaseGate
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import SubstitutePi4Rotations

circuit = QuantumCircuit(1)
circuit.rz(0.0, 0)
circuit.append(GlobalPhaseGate(0.0), [])

sys.excepthook = sys.__excepthook__  # a panic may be printed through it on its way up
try:
    compiled = PassManager([SubstitutePi4Rotations()]).run(circuit)
except BaseException as error:  # a Rust panic is not an Exception
    traceback.print_exc()
    if type(error).__name__ == 'PanicException' and 'internal error: entered unreachable code' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
