"""A measurement moves behind a gate that it controls, unless that is in the very next moment."""

import sys

import cirq

a, b = cirq.LineQubit.range(2)
circuit = cirq.Circuit.from_moments(cirq.measure(a, key="m"), cirq.H(b), cirq.X(b).with_classical_controls("m"))
*_, last = cirq.synchronize_terminal_measurements(circuit).all_operations()
sys.exit(cirq.is_measurement(last))
