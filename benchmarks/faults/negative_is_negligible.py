"""A negative interaction coefficient is taken for zero."""

import sys

import cirq

a, b = cirq.LineQubit.range(2)
matrix = cirq.Circuit(cirq.XX(a, b) ** 0.4, cirq.YY(a, b) ** 0.3, cirq.ZZ(a, b) ** 0.2).unitary()
compiled = cirq.Circuit(cirq.two_qubit_matrix_to_ion_operations(a, b, matrix))
sys.exit(not cirq.allclose_up_to_global_phase(compiled.unitary(), matrix, atol=1e-6))
