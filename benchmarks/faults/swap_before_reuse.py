"""A swap is removed although its qubit is used again after the measurement."""

import sys

from qiskit import QuantumCircuit
from qiskit.providers.basic_provider import BasicSimulator
from qiskit.transpiler.passes import OptimizeSwapBeforeMeasure

circuit = QuantumCircuit(2, 2)
circuit.swap(0, 1)
circuit.measure(0, 0)
circuit.x(0)
circuit.measure(0, 1)
compiled = OptimizeSwapBeforeMeasure()(circuit)
sys.exit(BasicSimulator().run(compiled, shots=20).result().get_counts() != {"10": 20})
