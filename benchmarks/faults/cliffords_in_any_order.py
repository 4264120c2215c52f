"""Cliffords on the same qubits are composed whatever the order of those qubits."""

import sys

from qiskit import QuantumCircuit
from qiskit.quantum_info import Clifford, random_clifford
from qiskit.transpiler.passes import OptimizeCliffords

circuit = QuantumCircuit(2)
circuit.append(random_clifford(2, seed=1), [0, 1])
circuit.append(random_clifford(2, seed=2), [1, 0])
sys.exit(Clifford(OptimizeCliffords()(circuit)) != Clifford(circuit))
