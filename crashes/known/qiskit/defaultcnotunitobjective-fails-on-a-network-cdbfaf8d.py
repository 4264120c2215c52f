# Qiskit 2.6.3: DefaultCNOTUnitObjective raises ValueError on its plainest input (shapes (8,0) and (8,8) not aligned: 0 (dim 1) != 8 (dim 0))
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from qiskit.quantum_info import Operator
from qiskit.synthesis import aqc

def some_matrix(rows, columns, seed):
    parts = np.random.RandomState(seed).normal(size=(2, rows, columns))
    return parts[0] + 1j * parts[1]

def some_unitary(size, seed):
    return np.linalg.qr(some_matrix(size, size, seed))[0]

def ansatz_matrix(width, network, angles):
    from qiskit.synthesis.unitary.aqc import CNOTUnitCircuit
    circuit = CNOTUnitCircuit(width, network)
    circuit.build(angles)
    return Operator(circuit).data

def ansatz_misfit(width, network, angles, target, direction):
    """Half the squared distance from the target, and its slope in this direction."""
    moved = (ansatz_matrix(width, network, angles + step * direction) for step in (0, 1e-05, -1e-05))
    here, ahead, behind = (np.linalg.norm(matrix - target) ** 2 / 2 for matrix in moved)
    return [here, (ahead - behind) / 2e-05]

try:
    network = aqc.make_cnot_network(3, 'spin', 'full', 1)
    angles, direction = some_matrix(2, 9 + 4 * network.shape[1], 0).real
    objective = aqc.DefaultCNOTUnitObjective(3, network)
    objective.target_matrix = some_unitary(8, 0)
    actual = [objective.objective(angles), objective.gradient(angles) @ direction]
    expected = ansatz_misfit(3, network, angles, some_unitary(8, 0), direction)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'not aligned' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
