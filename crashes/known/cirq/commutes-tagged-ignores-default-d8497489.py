#!/usr/bin/env python3
# Seen with Cirq 1.7.0.
# crash: TypeError: Failed to determine whether or not cirq.CNOT(cirq.LineQubit(0), cirq.LineQubit(1)) commutes with…

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

import cirq


qubits = q = cirq.LineQubit.range(2)
circuit = cirq.Circuit(
    cirq.measure(q[1], key='c'),
    cirq.CNOT(q[0], q[1]).with_tags('keep'),
)

try:
    compiled = circuit.copy()
    compiled = cirq.transformers.insertion_sort_transformer(compiled)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TypeError' and 'Failed to determine whether or not' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['NotImplementedError', 'QasmException', 'ValueError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
