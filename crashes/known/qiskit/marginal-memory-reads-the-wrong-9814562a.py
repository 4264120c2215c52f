# Qiskit 2.6.3: marginal_memory gives a wrong value for n=5, shots=2, x=[…, 30]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit.result import marginal_memory

expected = [['0', '0'], [0, 0]]
actual = [marginal_memory(list(map(hex, [0, 30])), [0], **how) for how in ({}, {'int_return': True})]

print("expected:", expected, "actual:", actual, sep="\n")
sys.exit(0 if actual == expected else 1)
