#!/usr/bin/env python3
# Seen with Cirq 1.7.0.
# roundtrip: the output differs from the input

import sys
import traceback
from math import pi

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

import cirq
import numpy as np
from cirq.contrib.qasm_import import circuit_from_qasm


def main():
    qubits = q = cirq.LineQubit.range(2)
    circuit = cirq.Circuit(
        (cirq.CZ ** 0).on(q[1], q[0]),
        cirq.ry(-pi / 2).controlled().on(q[1], q[0]),
        (cirq.CZ ** 0).on(q[1], q[0]),
        (cirq.Z ** 0).on(q[1]),
    )

    compiled = circuit_from_qasm(
        'OPENQASM 2.0;\n'
        'include "qelib1.inc";\n'
        'gate cu_gate(p0, p1, p2, p3) q0, q1 {\n'
        '  p(p3) q0;\n'
        '  cu3(p0, p1, p2) q0, q1;\n'
        '}\n'
        'qreg q[2];\n'
        'cu_gate(-pi / 2, 0.0, -0.0, 0.0) q[1], q[0];\n'
    )
    initial = [cirq.NamedQubit(name) for name in ['q_0', 'q_1']]
    final_bits = [(key, -1, 0) for key in []]

    expected = unitary(circuit, qubits)
    actual = unitary(compiled, initial)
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
