# Cirq 1.7.0: eject_z raises TypeError on [symbolic iswappow] (loop of ufunc does not support argument 0 of type Add which has no callable rin…)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
from math import pi
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import sympy

q = cirq.LineQubit.range(2)
theta = sympy.Symbol('theta')
circuit = cirq.Circuit((cirq.ISWAP ** (theta / pi)).on(q[1], q[0]))

try:
    compiled = circuit.copy()
    compiled = cirq.eject_z(compiled)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TypeError' and 'loop of ufunc does not support argument' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['NotImplementedError', 'QasmException', 'ValueError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
