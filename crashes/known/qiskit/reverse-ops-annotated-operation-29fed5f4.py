#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# crash: AttributeError: 'AnnotatedOperation' object has no attribute 'reverse_ops'

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

from qiskit import QuantumCircuit, QuantumRegister
from qiskit.circuit.library import HGate


qr = QuantumRegister(3, 'q')
circuit = QuantumCircuit(qr)
circuit.append(HGate().control(2, annotated=True), [1, 0, 2])

try:
    compiled = circuit.reverse_ops().reverse_ops()
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'AttributeError' and 'object has no attribute' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
