# Cirq 1.7.0: DensePauliString.__mul__ gives a wrong value for b=PauliString(c=1)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np

expected = [[-1.0, 0.0], [0.0, -1.0]]
actual = (cirq.DensePauliString('X', coefficient=1) * cirq.PauliString(dict(zip([cirq.q(0)], 'X')), coefficient=-1)).sparse().matrix(cirq.LineQubit.range(1))

print("expected:", expected, "actual:", actual, sep="\n")
sys.exit(0 if np.shape(actual) == np.shape(expected) and np.allclose(actual, expected, atol=1e-07) else 1)
