# Qiskit 2.6.3: SolovayKitaev raises TypeError on [delay] (Delay' object is not an instance of 'ndarray)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import SolovayKitaev

circuit = QuantumCircuit(1)
circuit.delay(20000, 0, unit='ps')

try:
    compiled = PassManager([SolovayKitaev(recursion_degree=4)]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TypeError' and 'object is not an instance of' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
