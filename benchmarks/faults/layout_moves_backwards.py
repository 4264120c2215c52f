"""The swaps lead from the final layout to the first."""

import sys

from qiskit import QuantumCircuit, QuantumRegister
from qiskit.quantum_info import Statevector
from qiskit.transpiler import CouplingMap, Layout
from qiskit.transpiler.passes import LayoutTransformation

virtual = QuantumRegister(3, "v")
start, end = (Layout(dict(zip(virtual, places, strict=True))) for places in ([0, 1, 2], [1, 2, 0]))
circuit = QuantumCircuit(3)
circuit.x(0)
moved = LayoutTransformation(CouplingMap.from_line(3), start, end, seed=1)(circuit)
sys.exit(not Statevector(moved).equiv(Statevector.from_label("010")))
