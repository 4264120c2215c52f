"""Two u2 gates in a row are merged with a wrong sign."""

import sys

from qiskit import QuantumCircuit
from qiskit.circuit.library import U2Gate
from qiskit.quantum_info import Operator
from qiskit.transpiler.passes import Optimize1qGates

circuit = QuantumCircuit(1)
circuit.append(U2Gate(0.3, 0.5), [0])
circuit.append(U2Gate(0.7, 1.1), [0])
sys.exit(not Operator(Optimize1qGates()(circuit)).equiv(Operator(circuit)))
