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
    q = circuit.add_q_register('q', 2)
    circuit.V(q[1])
    circuit.ECR(q[0], q[1])
    qubits = q.to_list()
    bits = []

    compiled = circuit.copy()
    compiled = circuit_from_qasm_str(
        'OPENQASM 2.0;\n'
        'include "qelib1.inc";\n'
        'gate cx0 hh {\n'
        '  rx(pi / 2) hh;\n'
        '}\n'
        'gate rzx_gate(e) q0, self {\n'
        '  h self;\n'
        '  rzz(e) q0, self;\n'
        '  h self;\n'
        '}\n'
        'gate ecr_gate pi_, q1 {\n'
        '  rzx_gate(pi / 2) pi_, q1;\n'
        '  x pi_;\n'
        '}\n'
        'qreg q[2];\n'
        'cx0 q[1];\n'
        'ecr_gate q[0], q[1];\n'
    )
    renamed1 = dict(zip(qubits + bits, [Qubit('q', 0), Qubit('q', 1)]))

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
