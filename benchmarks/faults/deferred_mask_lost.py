"""A deferred measurement loses its invert mask."""

import sys

import cirq

a = cirq.LineQubit(0)
circuit = cirq.Circuit(cirq.measure(a, key="m", invert_mask=(True,)), cirq.H(a))
sys.exit(not cirq.sample(cirq.defer_measurements(circuit), repetitions=20).measurements["m"].all())
