# Cirq 1.7.0: repr raises ValueError on [delay] (Wrong number of qubits for <cirq.WaitGate(cirq.Duration(nanos=160.0))>)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np
import sympy

q = cirq.LineQubit.range(2)
circuit = cirq.Circuit(cirq.wait(q[1], q[0], picos=160000.0))

try:
    compiled = circuit.copy()
    compiled = eval(repr(compiled), {**vars(sympy), 'cirq': cirq, 'np': np, 'sympy': sympy})
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'Wrong number of qubits for' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
