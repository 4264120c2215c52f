# Cirq 1.7.0: ValueError from Gate.on with a repeated qubit gives a wrong value for g=DensePauliString
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np

def refuses(call, kinds=ValueError):
    try:
        call()
    except kinds:
        return True
    return False

expected = True
actual = refuses(lambda: cirq.DensePauliString('XX', coefficient=1).on(*[cirq.q(0)] * 2))

print("expected:", expected, "actual:", actual, sep="\n")
sys.exit(0 if np.shape(actual) == np.shape(expected) and np.allclose(actual, expected, atol=1e-09) else 1)
