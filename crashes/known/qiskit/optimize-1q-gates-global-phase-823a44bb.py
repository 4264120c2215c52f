# Qiskit 2.6.3: Optimize1qGates changes the global phase of [u twice]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
from math import pi
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from qiskit import QuantumCircuit
from qiskit.quantum_info import Operator
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import Optimize1qGates

circuit = QuantumCircuit(1)
circuit.u(pi, 0.0, 0.0, 0)
circuit.u(pi, 0.0, 0.0, 0)

compiled = PassManager([Optimize1qGates()]).run(circuit)

expected, actual = Operator(circuit).data, Operator.from_circuit(compiled).data
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
