# TKET 2.18.5: SquashCustom changes the meaning of [iswappow; symbolic rz; iswappow], with always_squash_symbols=True and also_squash=('PhasedX',), after AutoRebase
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
import sympy
from pytket.circuit import Circuit, OpType
from pytket.circuit_library import TK1_to_TK1
from pytket.passes import AutoRebase, SquashCustom

beta = sympy.Symbol('beta')
circuit = Circuit()
q = circuit.add_q_register('q', 2)
circuit.ISWAP(0.5, q[1], q[0])
circuit.Rz(beta, q[1])
circuit.ISWAP(0.5, q[0], q[1])

compiled = circuit.copy()
AutoRebase({OpType.PhasedX, OpType.ZZPhase}).apply(compiled)
SquashCustom({OpType.PhasedX, OpType.TK1}, TK1_to_TK1, always_squash_symbols=True).apply(compiled)

for one in (circuit, compiled):
    one.symbol_substitution({sympy.Symbol(name): radians / np.pi for name, radians in {'beta': -5.497787143782138}.items()})
expected, actual = circuit.get_unitary(), compiled.get_unitary()
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
