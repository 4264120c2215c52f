# TKET 2.18.5: AutoRebase raises RuntimeError on [symbolic tk2], with gateset=('Rx', 'Rz', 'ZZMax') (Cannot decompose TK2(0, alpha, 0))
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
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
