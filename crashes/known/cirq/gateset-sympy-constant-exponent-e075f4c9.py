# Cirq 1.7.0: SqrtCZGaugeTransformer raises AssertionError on [symbolic cu1] (CZ**0.500000000000000(q(0), q(1)) instance matches Instance GateFamily: CZ**0.5)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
from math import pi
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np
import sympy

q = cirq.LineQubit.range(2)
beta = sympy.Symbol('beta')
circuit = cirq.Circuit((cirq.CZ ** ((((beta * beta) - (beta * beta)) - (-pi / 2)) / pi)).on(q[0], q[1]))

try:
    compiled = circuit.copy()
    compiled = cirq.transformers.SqrtCZGaugeTransformer(compiled, prng=np.random.default_rng(0))
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'AssertionError' and 'instance matches Instance GateFamily' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['NotImplementedError', 'QasmException', 'ValueError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
