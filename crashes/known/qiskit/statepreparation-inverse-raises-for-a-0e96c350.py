# Qiskit 2.6.3: StatePreparation methods raises QiskitError on made=(x=scaled), g=inverse (Sum of amplitudes-squared is not 1, but 3.0)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from qiskit.circuit.library import StatePreparation
from qiskit.quantum_info import Operator

def operator_of(operation):
    return Operator(operation).data

def dagger(matrix):
    return np.conj(matrix).T

def some_matrix(rows, columns, seed):
    parts = np.random.RandomState(seed).normal(size=(2, rows, columns))
    return parts[0] + 1j * parts[1]

def some_unitary(size, seed):
    return np.linalg.qr(some_matrix(size, size, seed))[0]

try:
    built = StatePreparation(3 * some_unitary(2, 0)[:, 0], normalize=True)
    actual = operator_of(built.inverse(annotated=False))
    expected = dagger(operator_of(built))
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'QiskitError' and 'Sum of amplitudes-squared is not' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
