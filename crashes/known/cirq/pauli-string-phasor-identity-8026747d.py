#!/usr/bin/env python3
# Seen with Cirq 1.7.0.
# miscompile: the output differs from the input

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

import cirq
import numpy as np


def main():
    qubits = q = cirq.LineQubit.range(3)
    circuit = cirq.Circuit(
        cirq.PauliStringPhasorGate(cirq.DensePauliString('IZI'), exponent_neg=0.5, exponent_pos=-0.5).on(q[0], q[1], q[2]),
    )
    bits = []

    compiled, initial, final_bits = circuit, qubits, bits

    # The same, in the plainest words.
    qubits = q = cirq.LineQubit.range(3)
    circuit = cirq.Circuit(
        cirq.PauliStringPhasorGate(cirq.DensePauliString('Z'), exponent_neg=0.5, exponent_pos=-0.5).on(q[1]),
    )
    bits = []

    expected = unitary(circuit, qubits)
    actual = unitary(compiled, initial)
    distance = distance_up_to_phase(expected, actual)
    print(f"distance: {distance:.3g}")
    sys.exit(1 if distance > 0.01 else 0)


def is_spectator(op):
    """Whether the operation acts on qudits alone, which never touch the qubits under test."""
    return bool(op.qubits) and all((qubit.dimension != 2 for qubit in op.qubits))


def unitary(circuit, wires):
    on_qubits = cirq.Circuit.from_moments(*(op for op in circuit.all_operations() if not is_spectator(op)))
    return on_qubits.unitary(qubit_order=wires, qubits_that_should_be_present=wires)


def distance_up_to_phase(expected, actual):
    phase = np.exp(1j * np.angle(np.vdot(expected, actual)))
    return float(np.linalg.norm(actual - phase * expected, 2))


main()
