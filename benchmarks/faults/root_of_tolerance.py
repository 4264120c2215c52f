"""Rotations within 1e-4 of the identity are dropped, where the tolerance is 1e-8."""

import sys

import cirq

circuit = cirq.Circuit(cirq.Z(cirq.LineQubit(0)) ** 5e-5)
compiled = cirq.merge_single_qubit_gates_to_phased_x_and_z(circuit)
sys.exit(
    not cirq.allclose_up_to_global_phase(compiled.unitary(circuit.all_qubits()), circuit.unitary(), rtol=0, atol=1e-6)
)
