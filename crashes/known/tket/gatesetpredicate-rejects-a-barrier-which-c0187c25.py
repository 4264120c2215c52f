# TKET 2.18.5: GateSetPredicate gives a wrong value for commands=[Barrier]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from pytket.circuit import Circuit, OpType
from pytket.predicates import CompilationUnit, GateSetPredicate

expected = (lambda m: [all((one[0] in ('H', 'CX', 'Conditional', 'Barrier', 'CX') for one in m))] * 2)([('Barrier', [0, 1], [], [])])
c = Circuit(4, 2)
c.add_barrier([0, 1])
predicate = GateSetPredicate({OpType.H, OpType.CX, getattr(OpType, 'CX')})
actual = [predicate.verify(c), CompilationUnit(c, [predicate]).check_all_predicates()]

print("expected:", expected, "actual:", actual, sep="\n")
sys.exit(0 if np.shape(actual) == np.shape(expected) and np.allclose(actual, expected, atol=1e-09) else 1)
