#!/usr/bin/env python3
# Seen with Cirq 1.7.0.
# miscompile: the output differs from the input

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

import cirq
import numpy as np


def main():
    qubits = q = cirq.LineQubit.range(4)
    sub0_q = cirq.LineQubit.range(4)
    sub0 = cirq.FrozenCircuit(
        cirq.X(sub0_q[2]),
    )
    circuit = cirq.Circuit(
        cirq.CircuitOperation(sub0, qubit_map={sub0_q[2]: q[3]}),
        cirq.CZ(q[2], q[1]),
    )

    compiled = circuit.copy()
    compiled = cirq.transformers.CPhaseGaugeTransformerMM()(compiled, rng_or_seed=0)

    expected = circuit.unitary(qubit_order=qubits, qubits_that_should_be_present=qubits)
    actual = compiled.unitary(qubit_order=qubits, qubits_that_should_be_present=qubits)
    distance = distance_up_to_phase(expected, actual)
    print(f"distance: {distance:.3g}")
    sys.exit(1 if distance > 0.01 else 0)


def distance_up_to_phase(expected, actual):
    phase = np.exp(1j * np.angle(np.vdot(expected, actual)))
    return float(np.linalg.norm(actual - phase * expected, 2))


main()
