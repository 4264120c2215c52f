# Qiskit 2.6.3: CollectCliffords loses precision on [rx; x], with matrix_based=True
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from qiskit import QuantumCircuit
from qiskit.quantum_info import Operator
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import CollectCliffords

circuit = QuantumCircuit(1)
circuit.rx(-0.0001, 0)
circuit.x(0)

compiled = PassManager([CollectCliffords(matrix_based=True)]).run(circuit)

expected, actual = Operator(circuit).data, Operator.from_circuit(compiled).data
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(9), "actual:", actual.round(9), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=2e-05) else 1)
