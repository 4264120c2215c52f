# Cirq 1.7.0: factor_density_matrix raises ValueError on n=3, axes=[2] (The tensor cannot be factored by the requested axes)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np

def pure(state):
    return np.outer(state, np.conj(state))

def some_matrix(rows, columns, seed):
    parts = np.random.RandomState(seed).normal(size=(2, rows, columns))
    return parts[0] + 1j * parts[1]

def some_unitary(size, seed):
    return np.linalg.qr(some_matrix(size, size, seed))[0]

def some_state(size, seed):
    return some_unitary(size, seed)[:, 0].copy()

try:
    actual = [part.ravel() for part in cirq.linalg.transformations.factor_density_matrix(pure(np.moveaxis(np.kron(some_state(2, 0), some_state(4, 1)).reshape([2] * 3), range(1), [2])).reshape([2] * 2 * 3), [2])]
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'The tensor cannot be factored by the requested axes' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
