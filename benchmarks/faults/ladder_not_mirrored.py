"""The ladder of Toffoli gates is not mirrored, which shows from five controls and three free qubits on."""

import sys

import cirq

qubits = cirq.LineQubit.range(9)
controls, target, free = qubits[:5], qubits[5], qubits[6:]
compiled = cirq.Circuit(cirq.decompose_multi_controlled_x(controls, target, free))
expected = cirq.Circuit(cirq.X(target).controlled_by(*controls))
sys.exit(not cirq.allclose_up_to_global_phase(compiled.unitary(qubits), expected.unitary(qubits), atol=1e-6))
