#!/usr/bin/env python3
# Seen with Cirq 1.7.0.
# miscompile: the output differs from the input

import sys
import traceback
from math import pi

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

import cirq
import numpy as np


def main():
    qubits = q = cirq.LineQubit.range(1) + cirq.GridQubit.rect(1, 1, top=1)
    circuit = cirq.Circuit(
        cirq.H(q[0]),
        cirq.rx(pi / 4).on(q[1]),
        cirq.CZ(q[1], q[0]),
    )

    compiled = circuit.copy()
    matrix = unitary(compiled, qubits)
    compiled = cirq.Circuit(cirq.prepare_two_qubit_state_using_cz(*qubits, matrix[:, 0]))

    expected = circuit.unitary(qubit_order=qubits, qubits_that_should_be_present=qubits)
    actual = compiled.unitary(qubit_order=qubits, qubits_that_should_be_present=qubits)
    inputs = [0]  # the promise covers these basis states
    expected, actual = expected[:, inputs], actual[:, inputs]
    print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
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
