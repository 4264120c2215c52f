#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# roundtrip: delays of 0.001 s became 1 dt

import io
import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

from qiskit import QuantumCircuit, QuantumRegister, qpy


qr = QuantumRegister(1, 'anc')
circuit = QuantumCircuit(qr)
circuit.delay(1, 0, unit='ms')

file = io.BytesIO()
qpy.dump(circuit, file)
compiled = qpy.load(io.BytesIO(file.getvalue()))[0]

print(circuit, compiled, sep='\n')
sys.exit(0 if compiled == circuit else 1)
