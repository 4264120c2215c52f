# Qiskit 2.6.3: Optimize1qGatesSimpleCommutation raises AttributeError on [x; inverse x; x] (AnnotatedOperation' object has no attribute 'base_class)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.circuit import AnnotatedOperation, InverseModifier
from qiskit.circuit.library import XGate
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import Optimize1qGatesSimpleCommutation

circuit = QuantumCircuit(1)
circuit.x(0)
circuit.append(AnnotatedOperation(XGate(), [InverseModifier()]), [0])
circuit.x(0)

try:
    basis = ['iswap']
    compiled = PassManager([Optimize1qGatesSimpleCommutation(basis)]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'AttributeError' and 'object has no attribute' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
