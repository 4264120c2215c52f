"""A gate made from a circuit lacks the circuit's phase."""

import sys

from qiskit import QuantumCircuit
from qiskit.quantum_info import Operator

circuit = QuantumCircuit(1, global_phase=0.4)
circuit.h(0)
sys.exit(Operator(circuit.to_gate()) != Operator(circuit))
