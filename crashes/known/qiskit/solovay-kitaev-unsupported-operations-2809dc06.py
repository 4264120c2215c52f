#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# crash: TypeError: 'Delay' object is not an instance of 'ndarray'

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

from qiskit import QuantumCircuit, QuantumRegister
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import SolovayKitaev


qr = QuantumRegister(1, 'q')
circuit = QuantumCircuit(qr)
circuit.delay(20000, 0, unit='ps')

try:
    compiled = PassManager([SolovayKitaev(recursion_degree=3)]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TypeError' and 'object is not an instance of' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
