"""A row of the tableau is cleared only where it is full, which shows from three qubits on."""

import sys

from qiskit.quantum_info import Clifford, random_clifford
from qiskit.synthesis import synth_clifford_ag

cliffords = [random_clifford(3, seed=seed) for seed in range(10)]
sys.exit(any(Clifford(synth_clifford_ag(clifford)) != clifford for clifford in cliffords))
