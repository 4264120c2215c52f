"""The phase of a controlled conjugation is applied again outside the control."""

import sys

from qiskit import QuantumCircuit
from qiskit.circuit import SessionEquivalenceLibrary
from qiskit.quantum_info import Operator
from qiskit.transpiler.passes import OptimizeAnnotated

inner = QuantumCircuit(1, global_phase=0.4)
inner.h(0)
inner.t(0)
inner.h(0)
circuit = QuantumCircuit(2)
circuit.append(inner.to_gate().control(1, annotated=True), [0, 1])
optimize = OptimizeAnnotated(equivalence_library=SessionEquivalenceLibrary, basis_gates=["cx", "u"])
sys.exit(Operator(optimize(circuit)) != Operator(circuit))
