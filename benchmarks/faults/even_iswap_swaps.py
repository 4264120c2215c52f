"""An even power of ISWAP is taken to exchange its qubits."""

import sys

import cirq

a, b = cirq.LineQubit.range(2)
circuit = cirq.Circuit(cirq.T(a), cirq.ISWAP(a, b) ** 2)
compiled = cirq.eject_z(circuit)
sys.exit(not cirq.allclose_up_to_global_phase(compiled.unitary(), circuit.unitary(), atol=1e-6))
