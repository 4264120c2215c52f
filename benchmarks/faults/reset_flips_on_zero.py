"""The X that stands for a reset is applied after the wrong result."""

import sys

from qiskit import QuantumCircuit
from qiskit.transpiler.passes import ResetAfterMeasureSimplification

circuit = QuantumCircuit(1, 1)
circuit.measure(0, 0)
circuit.reset(0)
flip = ResetAfterMeasureSimplification()(circuit).data[-1].operation
sys.exit(flip.condition[1] != 1)
