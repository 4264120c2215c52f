# Qiskit 2.6.3: MCMT methods gives a wrong value for made=(g=3), g=inverse
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from qiskit.circuit.library import MCMT, SGate
from qiskit.quantum_info import Operator

def operator_of(operation):
    return Operator(operation).data

def dagger(matrix):
    return np.conj(matrix).T

built = MCMT(SGate(), 1, 1)
actual = operator_of(built.inverse(annotated=False))
expected = dagger(operator_of(built))

print("expected:", expected, "actual:", actual, sep="\n")
sys.exit(0 if np.shape(actual) == np.shape(expected) and np.allclose(actual, expected, atol=1e-06) else 1)
