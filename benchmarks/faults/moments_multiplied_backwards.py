"""Two moments are multiplied in the wrong order."""

import sys

import cirq

a = cirq.LineQubit(0)
circuit = cirq.Circuit(cirq.H(a), cirq.T(a))
compiled = cirq.merge_single_qubit_moments_to_phxz(circuit)
sys.exit(not cirq.allclose_up_to_global_phase(compiled.unitary(), circuit.unitary(), atol=1e-6))
