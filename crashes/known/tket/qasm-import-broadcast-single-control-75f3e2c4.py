#!/usr/bin/env python3
# Seen with TKET 2.18.5.
# roundtrip: the output differs from the input

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

import numpy as np
from pytket.circuit import Circuit, Qubit
from pytket.qasm import circuit_from_qasm_str


def main():
    circuit = Circuit()
    qr0 = circuit.add_q_register('qr0', 2)
    qr1 = circuit.add_q_register('qr1', 2)
    circuit.CX(qr0[0], qr1[0])
    circuit.CX(qr0[0], qr1[1])
    qubits = qr0.to_list() + qr1.to_list()
    bits = []

    compiled = circuit.copy()
    compiled = circuit_from_qasm_str(
        'OPENQASM 2.0;\n'
        'include "qelib1.inc";\n'
        'qreg qr0[2];\n'
        'qreg qr1[2];\n'
        'cx qr0[0], qr1;\n'
    )
    renamed1 = dict(zip(qubits + bits, [Qubit('qr0', 0), Qubit('qr0', 1), Qubit('qr1', 0), Qubit('qr1', 1)]))

    expected = circuit.get_unitary()
    actual = compiled.get_unitary()
    distance = distance_up_to_phase(expected, actual)
    print(f"distance: {distance:.3g}")
    sys.exit(1 if distance > 0.01 else 0)


def distance_up_to_phase(expected, actual):
    phase = np.exp(1j * np.angle(np.vdot(expected, actual)))
    return float(np.linalg.norm(actual - phase * expected, 2))


main()
