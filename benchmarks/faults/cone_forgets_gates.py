"""A gate that commutes with the measurement, but not with the gates after it, is dropped."""

import sys

from qiskit import QuantumCircuit
from qiskit.providers.basic_provider import BasicSimulator
from qiskit.transpiler.passes import LightCone

circuit = QuantumCircuit(1, 1)
circuit.h(0)
circuit.z(0)
circuit.h(0)
circuit.measure(0, 0)
sys.exit(BasicSimulator().run(LightCone()(circuit), shots=20).result().get_counts() != {"1": 20})
