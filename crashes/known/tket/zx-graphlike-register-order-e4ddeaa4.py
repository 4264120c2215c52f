#!/usr/bin/env python3
# Seen with TKET 2.18.5.
# miscompile: the output differs from the input

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

import numpy as np
from pytket.circuit import Circuit
from pytket.passes import ZXGraphlikeOptimisation


def main():
    circuit = Circuit()
    q = circuit.add_q_register('q', 1)
    anc = circuit.add_q_register('anc', 1)
    circuit.X(q[0])

    compiled = circuit.copy()
    ZXGraphlikeOptimisation().apply(compiled)

    expected = circuit.get_unitary()
    actual = compiled.get_unitary()
    print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
    distance = distance_up_to_phase(expected, actual)
    print(f"distance: {distance:.3g}")
    sys.exit(1 if distance > 0.01 else 0)


def distance_up_to_phase(expected, actual):
    phase = np.exp(1j * np.angle(np.vdot(expected, actual)))
    return float(np.linalg.norm(actual - phase * expected, 2))


main()
