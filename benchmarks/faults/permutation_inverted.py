"""The pattern is read in the opposite convention, which shows for a cycle of three."""

import sys

from qiskit import QuantumCircuit
from qiskit.circuit.library import LinearFunction
from qiskit.quantum_info import Operator
from qiskit.transpiler.passes import LinearFunctionsToPermutations

circuit = QuantumCircuit(3)
circuit.append(LinearFunction([[0, 1, 0], [0, 0, 1], [1, 0, 0]]), range(3))
sys.exit(Operator(LinearFunctionsToPermutations()(circuit)) != Operator(circuit))
