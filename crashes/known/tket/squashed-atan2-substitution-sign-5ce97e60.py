# TKET 2.18.5: CliffordSimp changes the global phase of [symbolic eswap; h]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
import sympy
from pytket.circuit import Circuit
from pytket.passes import CliffordSimp

symbol1 = sympy.Symbol('v[0]')
circuit = Circuit()
q = circuit.add_q_register('q', 2)
circuit.ESWAP(-symbol1, q[0], q[1])
circuit.H(q[1])

compiled = circuit.copy()
CliffordSimp().apply(compiled)

for one in (circuit, compiled):
    one.symbol_substitution({sympy.Symbol(name): radians / np.pi for name, radians in {'v[0]': 6.283185307179586}.items()})
expected, actual = circuit.get_unitary(), compiled.get_unitary()
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
