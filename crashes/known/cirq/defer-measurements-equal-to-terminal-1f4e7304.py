#!/usr/bin/env python3
# Seen with Cirq 1.7.0.
# unexpected-refusal: ValueError: Deferred measurement for key=c not found.

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

import cirq


qubits = q = cirq.LineQubit.range(1)
circuit = cirq.Circuit(
    cirq.measure(q[0], key='c'),
    cirq.X(q[0]).with_classical_controls('c'),
    cirq.measure(q[0], key='c'),
)

try:
    compiled = circuit.copy()
    compiled = cirq.defer_measurements(compiled)
    sorted(compiled.all_qubits())  # as each simulator does
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'Deferred measurement for key=' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
