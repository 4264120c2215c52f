# Qiskit 2.6.3: CollectCliffords raises ValueError on [global phase], with split_layers=True and matrix_based=True (max() arg is an empty sequence)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.circuit.library import GlobalPhaseGate
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import CollectCliffords

circuit = QuantumCircuit(1)
circuit.append(GlobalPhaseGate(0.0), [])

try:
    compiled = PassManager([CollectCliffords(split_layers=True, matrix_based=True)]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'arg is an empty sequence' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
