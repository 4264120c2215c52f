# Cirq 1.7.0: PauliSumExponential.matrix gives a wrong value for terms=[(p=YY)]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np

expected = [[1.0, 0.0, 0.0, 0.0], [0.0, -0.653643620864, -0.756802495308j, 0.0], [0.0, -0.756802495308j, -0.653643620864, 0.0], [0.0, 0.0, 0.0, 1.0]]
whole = cirq.PauliSumExponential(cirq.PauliSum.from_pauli_strings([1 * cirq.PauliString(dict(zip([cirq.q(0), cirq.q(1)], 'YY'))), 1 * cirq.PauliString(dict(zip([cirq.q(0), cirq.q(1)], 'XX')))]), 1.0) ** 2
actual = whole.matrix()

print("expected:", expected, "actual:", actual, sep="\n")
sys.exit(0 if np.shape(actual) == np.shape(expected) and np.allclose(actual, expected, atol=1e-07) else 1)
