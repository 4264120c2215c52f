# TKET 2.18.5: SquashRzPhasedX changes the meaning of [aams; symbolic tk1], after AutoRebase
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
import sympy
from pytket.circuit import Circuit, OpType
from pytket.passes import AutoRebase, SquashRzPhasedX

theta = sympy.Symbol('theta')
circuit = Circuit()
q = circuit.add_q_register('q', 2)
circuit.AAMS(0.5, 0, 0.5, q[0], q[1])
circuit.TK1(theta, 0.5, theta, q[1])

compiled = circuit.copy()
AutoRebase({OpType.Rx, OpType.Ry, OpType.TK2}).apply(compiled)
SquashRzPhasedX().apply(compiled)

for one in (circuit, compiled):
    one.symbol_substitution({sympy.Symbol(name): radians / np.pi for name, radians in {'theta': 0.43708498984760813}.items()})
expected, actual = circuit.get_unitary(), compiled.get_unitary()
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
