# Qiskit 2.6.3: mixed_unitary_error gives a wrong value for n=2
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import functools
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from qiskit.quantum_info import SuperOp

def superoperator(kraus):
    """It acts on matrices that are stacked by columns."""
    return sum((np.kron(np.conj(one), one) for one in kraus))

def mixture(parts):
    return [np.sqrt(chance) * np.array(matrix) for matrix, chance in parts]

def embedded(matrix, qubits, width):
    """The matrix on these of `width` qubits."""
    order = np.argsort([*qubits, *(qubit for qubit in range(width) if qubit not in qubits)])
    whole = np.kron(matrix, np.eye(2 ** (width - len(qubits)))).reshape([2] * 2 * width)
    return whole.transpose([*order, *order + width]).reshape(2 ** width, 2 ** width)

def on_qubits(matrix, qubits, width):
    return embedded(matrix, [width - 1 - qubit for qubit in reversed(qubits)], width)

def product_of(width, gates):
    matrix = np.eye(2 ** width, dtype=complex)
    for gate, qubits in gates:
        matrix = on_qubits(np.asarray(gate), qubits, width) @ matrix
    return matrix

def pauli_matrix(letters):
    single = {'I': [[1, 0], [0, 1]], 'X': [[0, 1], [1, 0]], 'Y': [[0, -1j], [1j, 0]], 'Z': [[1, 0], [0, -1]]}
    return functools.reduce(np.kron, [single[letter] for letter in letters], np.eye(1, dtype=complex))

expected = superoperator(mixture([(product_of(2, []), 1.0), (pauli_matrix('II'), 1 - 1.0)]))
from qiskit_aer import noise
actual = SuperOp(noise.mixed_unitary_error([(product_of(2, []), 1.0), (pauli_matrix('II'), 1 - 1.0)])).data

print("expected:", expected, "actual:", actual, sep="\n")
sys.exit(0 if np.shape(actual) == np.shape(expected) and np.allclose(actual, expected, atol=1e-06) else 1)
