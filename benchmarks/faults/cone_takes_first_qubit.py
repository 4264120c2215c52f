"""Only an operation's first qubit joins the light cone."""

import sys

import cirq

a, b = cirq.LineQubit.range(2)
circuit = cirq.Circuit(cirq.X(b), cirq.SWAP(a, b), cirq.measure(a, key="m"))
compiled = cirq.transformers.lightcone_filter(circuit)
sys.exit(not cirq.sample(compiled, repetitions=20).measurements["m"].all())
