#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# unexpected-refusal: QpyError: 'invalid parameter: No angle for pauli product rotation'

import io
import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

from qiskit import QuantumCircuit, QuantumRegister, qpy
from qiskit.circuit.library import PauliProductRotationGate
from qiskit.quantum_info import Pauli


qr = QuantumRegister(3, 'q')
circuit = QuantumCircuit(qr)
circuit.append(PauliProductRotationGate(Pauli('XZX'), 0.0), [2, 0, 1])

try:
    file = io.BytesIO()
    qpy.dump(circuit, file, version=max(qpy.QPY_VERSION - 2, qpy.QPY_COMPATIBILITY_VERSION))
    compiled = qpy.load(io.BytesIO(file.getvalue()))[0]
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'QpyError' and 'o angle for pauli product rotation' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
