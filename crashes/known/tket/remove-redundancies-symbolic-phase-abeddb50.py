# TKET 2.18.5: RemoveRedundancies changes the global phase of [symbolic global phase]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
import sympy
from pytket.circuit import Circuit
from pytket.passes import RemoveRedundancies

phi = sympy.Symbol('phi')
circuit = Circuit()
q = circuit.add_q_register('q', 1)
circuit.Phase(phi)

compiled = circuit.copy()
RemoveRedundancies().apply(compiled)

for one in (circuit, compiled):
    one.symbol_substitution({sympy.Symbol(name): radians / np.pi for name, radians in {'phi': 1.716241}.items()})
expected, actual = circuit.get_unitary(), compiled.get_unitary()
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
