"""Qubits at a distance of two are taken to be coupled."""

import sys

from qiskit import QuantumCircuit
from qiskit.transpiler import CouplingMap
from qiskit.transpiler.passes import BasicSwap

circuit = QuantumCircuit(3)
circuit.cx(0, 2)
routed = BasicSwap(CouplingMap.from_line(3))(circuit)
pairs = [[routed.find_bit(qubit).index for qubit in instruction.qubits] for instruction in routed.data]
sys.exit(any(abs(first - second) != 1 for first, second in pairs))
