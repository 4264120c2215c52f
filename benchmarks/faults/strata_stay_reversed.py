"""Where the reversed circuit gives fewer moments, it is not turned back."""

import sys

import cirq

for seed in range(20):
    circuit = cirq.testing.random_circuit(3, 5, 0.8, {cirq.H: 1, cirq.T: 1, cirq.CNOT: 2}, random_state=seed)
    compiled = cirq.stratified_circuit(circuit, categories=[cirq.H, cirq.T])
    if not cirq.allclose_up_to_global_phase(compiled.unitary(), circuit.unitary(), atol=1e-6):
        sys.exit(1)
