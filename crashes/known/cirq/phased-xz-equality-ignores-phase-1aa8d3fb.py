#!/usr/bin/env python3
# Seen with Cirq 1.7.0.
# global-phase: the output has an extra global phase of 0.5π

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

import cirq
import numpy as np


qubits = q = cirq.LineQubit.range(1)
circuit = cirq.Circuit(
    cirq.PhasedXZGate(x_exponent=-1, z_exponent=2, axis_phase_exponent=1).on(q[0]),
    cirq.PhasedXZGate(x_exponent=-3, z_exponent=1, axis_phase_exponent=-0.5).on(q[0]),
)

compiled = circuit.copy()
ops = list(compiled.all_operations())
compiled = cirq.Circuit.from_moments(*(next((other for other in ops if other == op), op) for op in ops))

expected = circuit.unitary(qubit_order=qubits, qubits_that_should_be_present=qubits)
actual = compiled.unitary(qubit_order=qubits, qubits_that_should_be_present=qubits)
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
distance = np.linalg.norm(actual - expected, 2)  # global phase included
print(f"distance: {distance:.3g}")
sys.exit(1 if distance > 0.01 else 0)
