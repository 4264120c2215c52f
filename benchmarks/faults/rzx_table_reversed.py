"""A table has the gates that commute with rzx on each other's qubits."""

import sys

from qiskit import QuantumCircuit
from qiskit.quantum_info import Operator
from qiskit.transpiler.passes import Optimize1qGatesSimpleCommutation

circuit = QuantumCircuit(2)
circuit.rx(0.3, 0)
circuit.rzx(0.9, 0, 1)
circuit.rx(0.4, 0)
compiled = Optimize1qGatesSimpleCommutation(basis=["rx", "rz"])(circuit)
sys.exit(not Operator(compiled).equiv(Operator(circuit)))
