# Cirq 1.7.0: DensePauliString.controlled gives a wrong value for p=I
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import functools
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np

def controlled_on(matrix, active, shape):
    chosen = np.zeros(shape)
    for values in active:
        chosen[tuple(values)] = 1
    return np.kron(np.diag(chosen.ravel()), matrix) + np.kron(np.diag(1 - chosen.ravel()), np.eye(len(matrix)))

def pauli_matrix(letters):
    single = {'I': [[1, 0], [0, 1]], 'X': [[0, 1], [1, 0]], 'Y': [[0, -1j], [1j, 0]], 'Z': [[1, 0], [0, -1]]}
    return functools.reduce(np.kron, [single[letter] for letter in letters], np.eye(1, dtype=complex))

expected = controlled_on(pauli_matrix('IX'), [[1]], [2])
actual = cirq.unitary(cirq.DensePauliString('IX').controlled())

print("expected:", expected, "actual:", actual, sep="\n")
sys.exit(0 if np.shape(actual) == np.shape(expected) and np.allclose(actual, expected, atol=1e-09) else 1)
