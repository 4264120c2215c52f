# Qiskit 2.6.3: HighLevelSynthesis changes the global phase of [pauli_rotation]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
from math import pi
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from qiskit import QuantumCircuit
from qiskit.circuit import SessionEquivalenceLibrary
from qiskit.circuit.library import PauliProductRotationGate
from qiskit.quantum_info import Operator, Pauli
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import HighLevelSynthesis

circuit = QuantumCircuit(2)
circuit.append(PauliProductRotationGate(Pauli('II'), pi), [0, 1])

basis = ['r', 'rzz']
compiled = PassManager([HighLevelSynthesis(basis_gates=basis, equivalence_library=SessionEquivalenceLibrary)]).run(circuit)

expected, actual = Operator(circuit).data[:, 0], Operator.from_circuit(compiled).data[:, 0]  # from all zeros
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
