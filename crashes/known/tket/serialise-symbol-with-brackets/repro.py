#!/usr/bin/env python3
# Seen with TKET 2.18.5.
# crash: RuntimeError: Unknown token: '['

import pickle
import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

import sympy
from pytket.circuit import Circuit


symbol1 = sympy.Symbol('v[1]')
circuit = Circuit()
q = circuit.add_q_register('q', 1)
circuit.PhasedX(0, symbol1, q[0])

try:
    compiled = circuit.copy()
    compiled = pickle.loads(pickle.dumps(compiled))
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'RuntimeError' and 'Unknown token:' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DecomposeClassicalError', 'NonConstError', 'QASMParseError', 'QASMUnsupportedError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
