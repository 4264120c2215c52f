# Qiskit 2.6.3: Optimize1qGatesDecomposition raises AttributeError on [x] (NoneType' object has no attribute 'global_phase)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import Optimize1qGatesSimpleCommutation

circuit = QuantumCircuit(1)
circuit.x(0)

try:
    basis = ['crx']
    compiled = PassManager([Optimize1qGatesSimpleCommutation(basis)]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'AttributeError' and 'object has no attribute' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
