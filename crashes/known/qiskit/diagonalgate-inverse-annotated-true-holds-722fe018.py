# Qiskit 2.6.3: DiagonalGate raises AttributeError on g=inverse(annotated=True) (AnnotatedOperation' object has no attribute 'definition)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from qiskit.circuit.library import DiagonalGate
from qiskit.quantum_info import Operator

def operator_of(operation):
    return Operator(operation).data

try:
    actual = operator_of(DiagonalGate(list(np.exp(1j * np.array([1.0, 1.0])))).inverse(annotated=True))
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'AttributeError' and 'object has no attribute' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
