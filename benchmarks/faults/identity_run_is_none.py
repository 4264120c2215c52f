"""Gates that multiply to the identity raise an AttributeError."""

import sys

import cirq

a = cirq.LineQubit(0)
try:
    cirq.merge_single_qubit_gates_to_phxz(cirq.Circuit(cirq.H(a), cirq.H(a)))
except AttributeError:
    sys.exit(1)
