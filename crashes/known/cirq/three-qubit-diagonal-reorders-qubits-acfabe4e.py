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
    qubits = q = cirq.LineQubit.range(3)
    circuit = cirq.Circuit(
        cirq.ThreeQubitDiagonalGate([-1.753, -1.753, -13 * pi / 4, -13 * pi / 4, -5 * pi / 2, 3.1, 0.0, -3 * pi / 2]).on(q[1], q[2], q[0]),
    )

    compiled = circuit.copy()
    compiled = cirq.expand_composite(compiled)

    expected = circuit.unitary(qubit_order=qubits, qubits_that_should_be_present=qubits)
    actual = compiled.unitary(qubit_order=qubits, qubits_that_should_be_present=qubits)
    distance = distance_up_to_phase(expected, actual)
    print(f"distance: {distance:.3g}")
    sys.exit(1 if distance > 0.01 else 0)


def distance_up_to_phase(expected, actual):
    phase = np.exp(1j * np.angle(np.vdot(expected, actual)))
    return float(np.linalg.norm(actual - phase * expected, 2))


main()
