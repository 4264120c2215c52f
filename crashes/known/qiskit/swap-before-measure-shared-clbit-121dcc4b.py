#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# crash: ValueError: tuple.index(x): x not in tuple

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import OptimizeSwapBeforeMeasure


qr = QuantumRegister(3, 'q')
cr = ClassicalRegister(1, 'c')
circuit = QuantumCircuit(qr, cr)
circuit.swap(1, 0)
circuit.measure(1, 0)
circuit.measure(2, 0)

try:
    compiled = PassManager([OptimizeSwapBeforeMeasure()]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and ': x not in tuple' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
