"""One random gauge in four is undone on the wrong qubits."""

import sys

import cirq
import numpy as np

circuit = cirq.Circuit(cirq.ISWAP(*cirq.LineQubit.range(2)))
for seed in range(30):
    compiled = cirq.transformers.ISWAPGaugeTransformer(circuit, prng=np.random.default_rng(seed))
    if not cirq.allclose_up_to_global_phase(compiled.unitary(), circuit.unitary(), atol=1e-6):
        sys.exit(1)
