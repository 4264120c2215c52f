#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# crash: ValueError: invalid case specifier

import pickle
import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister


qr = QuantumRegister(1, 'q')
cr = ClassicalRegister(1, 'c')
circuit = QuantumCircuit(qr, cr)
with circuit.switch(cr[0]) as case:
    with case(case.DEFAULT):
        pass

try:
    compiled = pickle.loads(pickle.dumps(circuit))
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'invalid case specifier' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
