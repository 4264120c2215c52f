"""An X that crosses a partial CZ does not negate it."""

import sys

import cirq

a, b = cirq.LineQubit.range(2)
circuit = cirq.Circuit(cirq.X(a), cirq.CZ(a, b) ** 0.25)
compiled = cirq.eject_phased_paulis(circuit)
sys.exit(not cirq.allclose_up_to_global_phase(compiled.unitary(), circuit.unitary(), atol=1e-6))
