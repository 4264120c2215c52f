# TKET 2.18.5: Circuit.from_dict does not preserve [symbolic rz], with the name '7'
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import json
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
import sympy
from pytket.circuit import Circuit

symbol1 = sympy.Symbol('7')
circuit = Circuit()
q = circuit.add_q_register('q', 1)
circuit.Rz(symbol1, q[0])

compiled = circuit.copy()
compiled = Circuit.from_dict(json.loads(json.dumps(compiled.to_dict())))

for one in (circuit, compiled):
    one.symbol_substitution({sympy.Symbol(name): radians / np.pi for name, radians in {'7': 0.120323}.items()})
expected, actual = circuit.get_unitary(), compiled.get_unitary()
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
