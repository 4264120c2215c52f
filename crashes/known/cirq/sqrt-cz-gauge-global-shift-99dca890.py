# Cirq 1.7.0: SqrtCZGaugeTransformer changes the meaning of [czpow]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
from math import pi
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np

qubits = q = cirq.LineQubit.range(2)
circuit = cirq.Circuit(cirq.CZPowGate(exponent=0.5, global_shift=pi).on(q[1], q[0]))

compiled = cirq.transformers.SqrtCZGaugeTransformer(circuit.copy(), prng=np.random.default_rng(0))

expected, actual = circuit.unitary(qubits), compiled.unitary(qubits)
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
