#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# crash: TypeError: This 'C4XGate' object is immutable. You can get a mutable version by calling 'to_mutable()'.

import io
import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

from qiskit import QuantumCircuit, QuantumRegister, qpy
from qiskit.circuit.library import C4XGate


qr = QuantumRegister(5, 'q')
circuit = QuantumCircuit(qr)
circuit.append(C4XGate(label='keep'), [1, 0, 2, 3, 4])

try:
    file = io.BytesIO()
    qpy.dump(circuit, file)
    compiled = qpy.load(io.BytesIO(file.getvalue()))[0]
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TypeError' and 'object is immutable. You can get a mutable' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
