# Qiskit 2.6.3: HoareOptimizer drops operations from [x 5 times; h; cx; z], with size=5
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from qiskit import QuantumCircuit
from qiskit.quantum_info import Operator
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import HoareOptimizer

circuit = QuantumCircuit(2)
circuit.x(0)
circuit.x(1)
circuit.x(0)
circuit.x(0)
circuit.x(0)
circuit.h(0)
circuit.cx(1, 0)
circuit.z(0)

compiled = PassManager([HoareOptimizer(size=5)]).run(circuit)

expected, actual = Operator(circuit).data[:, 0], Operator.from_circuit(compiled).data[:, 0]  # from all zeros
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
