# TKET 2.18.5: SquashCustom changes the global phase of [symbolic phased_iswap twice], after AutoRebase
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
import sympy
from pytket.circuit import Circuit, OpType
from pytket.circuit_library import TK1_to_TK1
from pytket.passes import AutoRebase, SquashCustom

phi = sympy.Symbol('phi')
alpha = sympy.Symbol('alpha')
circuit = Circuit()
q = circuit.add_q_register('q', 2)
circuit.PhasedISWAP(phi + alpha, 0.5, q[1], q[0])
circuit.PhasedISWAP(phi + alpha, 1, q[1], q[0])

compiled = circuit.copy()
AutoRebase({OpType.ISWAPMax, OpType.TK1}).apply(compiled)
SquashCustom({OpType.TK1}, TK1_to_TK1).apply(compiled)

for one in (circuit, compiled):
    one.symbol_substitution({sympy.Symbol(name): radians / np.pi for name, radians in {'alpha': -1.164449, 'phi': -1.740112}.items()})
expected, actual = circuit.get_unitary(), compiled.get_unitary()
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
