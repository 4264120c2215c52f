# TKET 2.18.5: AutoRebase changes the meaning of [symbolic cu3], with gateset=('AAMS', 'H', 'Rz')
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
import sympy
from pytket.circuit import Circuit, OpType
from pytket.passes import AutoRebase

theta = sympy.Symbol('theta')
circuit = Circuit()
q = circuit.add_q_register('q', 2)
circuit.CU3(4 / 3, theta, 0, q[1], q[0])

compiled = circuit.copy()
AutoRebase({OpType.AAMS, OpType.H, OpType.Rz}).apply(compiled)

for one in (circuit, compiled):
    one.symbol_substitution({sympy.Symbol(name): radians / np.pi for name, radians in {'theta': -0.64387}.items()})
expected, actual = circuit.get_unitary(), compiled.get_unitary()
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
