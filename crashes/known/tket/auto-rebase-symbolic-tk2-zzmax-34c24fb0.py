#!/usr/bin/env python3
# Seen with TKET 2.18.5.
# unexpected-refusal: RuntimeError: Cannot decompose TK2(0, alpha, 0)

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

import sympy
from pytket.circuit import Circuit, OpType
from pytket.passes import AutoRebase


alpha = sympy.Symbol('alpha')
circuit = Circuit()
q = circuit.add_q_register('q', 2)
circuit.TK2(0, alpha, 0, q[0], q[1])

try:
    compiled = circuit.copy()
    AutoRebase({OpType.Rx, OpType.Rz, OpType.ZZMax}).apply(compiled)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'RuntimeError' and 'Cannot decompose' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
