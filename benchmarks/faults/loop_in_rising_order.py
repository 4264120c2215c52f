"""A loop that counts down is unrolled counting up."""

import sys

from qiskit import QuantumCircuit
from qiskit.quantum_info import Operator
from qiskit.transpiler.passes import UnrollForLoops

circuit, expected = QuantumCircuit(1), QuantumCircuit(1)
with circuit.for_loop(range(2, 0, -1)) as angle:
    circuit.rx(angle, 0)
    circuit.t(0)
for value in (2, 1):
    expected.rx(value, 0)
    expected.t(0)
sys.exit(not Operator(UnrollForLoops()(circuit)).equiv(Operator(expected)))
