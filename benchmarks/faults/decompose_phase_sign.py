"""The phase of a definition with one gate is subtracted."""

import sys

from qiskit import QuantumCircuit
from qiskit.quantum_info import Operator
from qiskit.transpiler.passes import Decompose

circuit = QuantumCircuit(1)
circuit.rz(0.7, 0)
sys.exit(Operator(Decompose()(circuit)) != Operator(circuit))
