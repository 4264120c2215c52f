# Qiskit 2.6.3: OptimizeAnnotated changes the meaning of [power -1.5 of x]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from qiskit import QuantumCircuit
from qiskit.circuit.library import XGate
from qiskit.quantum_info import Operator
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import OptimizeAnnotated

circuit = QuantumCircuit(1)
circuit.append(XGate().power(-1.5, annotated=True), [0])

compiled = PassManager([OptimizeAnnotated()]).run(circuit)

expected, actual = Operator(circuit).data, Operator.from_circuit(compiled).data
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
