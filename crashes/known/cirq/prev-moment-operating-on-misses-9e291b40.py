# Cirq 1.7.0: Circuit.prev_moment_operating_on gives a wrong value for a=(ops=[…]), i=2, most=unlimited
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq

expected = [0]
actual = [cirq.Circuit([cirq.IdentityGate(1).on(cirq.q(0))]).prev_moment_operating_on([cirq.q(0), cirq.q(1)], 2, None)]

print("expected:", expected, "actual:", actual, sep="\n")
sys.exit(0 if actual == expected else 1)
