# Qiskit 2.6.3: AerSimulator.run with parameter_binds gives a wrong value for n=2, gates=[CPhaseGate]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from qiskit import QuantumCircuit
from qiskit.circuit import Parameter
from qiskit.circuit.library import CPhaseGate, RXGate, RYGate, UGate
from qiskit_aer import AerSimulator

def circuit_of(width, gates):
    built = QuantumCircuit(width)
    for gate, qubits in gates:
        built.append(gate, qubits)
    return built

def projector(vector):
    return np.outer(vector, np.conj(vector))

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

expected = list(map(projector, [product_of(2, [(UGate(1, 2, 3), [qubit]) for qubit in range(2)] + [(CPhaseGate(x), [0, 1])] + [(RYGate(x), [0]), (RXGate(y), [1])])[:, 0] for x, y in [[1.0, 1.0]]]))
from qiskit_aer import AerSimulator
a, b = (Parameter('a'), Parameter('b'))
qc = circuit_of(2, [(UGate(1, 2, 3), [qubit]) for qubit in range(2)] + [(CPhaseGate(a), [0, 1])])
qc.ry(a, 0)
qc.rx(b, 1)
qc.save_density_matrix()
simulator = AerSimulator(method='statevector', runtime_parameter_bind_enable=False)
result = simulator.run(qc, parameter_binds=[dict(zip([a, b], np.transpose([[1.0, 1.0]]).tolist()))]).result()
actual = [result.data(at)['density_matrix'].data for at in range(len([[1.0, 1.0]]))]

print("expected:", expected, "actual:", actual, sep="\n")
sys.exit(0 if np.shape(actual) == np.shape(expected) and np.allclose(actual, expected, atol=1e-06) else 1)
