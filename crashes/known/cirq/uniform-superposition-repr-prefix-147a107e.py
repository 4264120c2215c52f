# Cirq 1.7.0: repr raises NameError on [uniform_superposition] (name 'UniformSuperpositionGate' is not defined)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np
import sympy

q = cirq.LineQubit.range(3)
circuit = cirq.Circuit(cirq.UniformSuperpositionGate(6, 3).on(q[0], q[1], q[2]))

try:
    compiled = circuit.copy()
    compiled = eval(repr(compiled), {**vars(sympy), 'cirq': cirq, 'np': np, 'sympy': sympy})
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'NameError' and 'is not defined' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['NotImplementedError', 'QasmException', 'ValueError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
