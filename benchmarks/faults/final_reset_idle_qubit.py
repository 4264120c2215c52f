"""An idle qubit raises an AttributeError."""

import sys

from qiskit import QuantumCircuit
from qiskit.transpiler.passes import RemoveFinalReset

circuit = QuantumCircuit(2)
circuit.reset(0)
try:
    RemoveFinalReset()(circuit)
except AttributeError:
    sys.exit(1)
