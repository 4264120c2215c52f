# Qiskit 2.6.3: CNOTDihedral gives a wrong value for n=2, a=tensor(b=of_circuit(x=[…]))
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
from collections.abc import Mapping
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from qiskit import QuantumCircuit
from qiskit.circuit.library import XGate
from qiskit.quantum_info import CNOTDihedral

def agree(actual, expected, tolerance, phase=True):
    if isinstance(expected, Mapping):
        if not isinstance(actual, Mapping) or set(actual) != set(expected):
            return False
        actual, expected = ([actual[key] for key in expected], list(expected.values()))
    if isinstance(expected, (list, tuple)):
        is_as_long = isinstance(actual, (list, tuple, np.ndarray)) and len(actual) == len(expected)
        return is_as_long and all((agree(one, expected[at], tolerance, phase) for at, one in enumerate(actual)))
    if np.asarray(expected).dtype.kind not in 'fc' or np.asarray(actual).dtype.kind not in 'biufc':
        return np.array_equal(actual, expected)
    if np.shape(actual) != np.shape(expected):
        return False
    turn = 1 if phase else np.exp(1j * np.angle(np.vdot(actual, expected)))
    return np.allclose(turn * np.asarray(actual), expected, 0, tolerance * np.max(np.abs(expected), initial=1))

def circuit_of(width, gates):
    built = QuantumCircuit(width)
    for gate, qubits in gates:
        built.append(gate, qubits)
    return built

expected = [[0.0, 1.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 0.0]]
actual = CNOTDihedral(circuit_of(1, [])).tensor(CNOTDihedral(circuit_of(1, [(XGate(), [0])]))).to_matrix()

print("expected:", expected, "actual:", actual, sep="\n")
sys.exit(0 if agree(actual, expected, 1e-09, phase=False) else 1)
