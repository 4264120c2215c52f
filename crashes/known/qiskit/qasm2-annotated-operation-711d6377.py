# Qiskit 2.6.3: qasm2.dumps raises AttributeError on [inverse x] (AnnotatedOperation' object has no attribute 'base_class)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, qasm2
from qiskit.circuit import AnnotatedOperation, InverseModifier
from qiskit.circuit.library import XGate

circuit = QuantumCircuit(1)
circuit.append(AnnotatedOperation(XGate(), [InverseModifier()]), [0])

try:
        compiled = qasm2.dumps(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'AttributeError' and 'object has no attribute' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
