"""A CZ is dropped although only one of its qubits is measured next."""

import sys

import cirq

a, b = cirq.LineQubit.range(2)
circuit = cirq.Circuit(cirq.X(a), cirq.H(b), cirq.CZ(a, b), cirq.H(b), cirq.measure(a, b, key="m"))
compiled = cirq.drop_diagonal_before_measurement(circuit)
sys.exit(not cirq.sample(compiled, repetitions=20).measurements["m"].all())
