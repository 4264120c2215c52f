"""The carries are undone in the order in which they were made, which shows from three bits on."""

import sys

from qiskit.quantum_info import Statevector
from qiskit.synthesis import adder_ripple_c04

adder = adder_ripple_c04(3, "half")
size = 2**adder.num_qubits
sums = {(a, b): Statevector.from_int(a + 8 * b, size).evolve(adder) for a in (3, 7) for b in (1, 5)}
sys.exit(any(state.probabilities()[a + 8 * (a + b)] < 0.5 for (a, b), state in sums.items()))
