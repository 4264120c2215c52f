# Cirq 1.7.0: parameterized_2q_op_to_sqrt_iswap_operations raises ValueError on [symbolic swappow] (Complex exponent (-0.5-6.707879276254077e-09j) not supported for EigenGate)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
from math import pi
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import sympy

def bind(circuit, values):
    return cirq.resolve_parameters(circuit, dict(values))

q = cirq.LineQubit.range(2)
theta0 = sympy.Symbol('theta0')
circuit = cirq.Circuit((cirq.SWAP ** (theta0 / pi)).on(q[1], q[0]))

try:
    compiled = circuit.copy()
    rewrite = lambda op: cirq.parameterized_2q_op_to_sqrt_iswap_operations(op) if isinstance(op.gate, (cirq.CZPowGate, cirq.SwapPowGate, cirq.ISwapPowGate, cirq.FSimGate)) and cirq.is_parameterized(op) else op
    compiled = cirq.Circuit(map(rewrite, compiled.all_operations()))
    bind(compiled, {'theta0': 3.141592653589793})
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'not supported for EigenGate' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['NotImplementedError', 'QasmException'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
