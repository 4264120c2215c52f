# Cirq 1.7.0: AbstractControlValues.__or__ gives a wrong value for n=2, b=ProductOfSums(v=[1], w=[1, 1])
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np

def from_json(value):
    return cirq.read_json(json_text=cirq.to_json(value))

expected = [(0, 0), (1, 0), (1, 1)]
actual = sorted(from_json(cirq.ProductOfSums(list(zip([0, 0], [0, 0]))) | cirq.ProductOfSums(list(zip([1, 0], [1, 1])))).expand())

print("expected:", expected, "actual:", actual, sep="\n")
sys.exit(0 if np.shape(actual) == np.shape(expected) and np.allclose(actual, expected, atol=1e-09) else 1)
