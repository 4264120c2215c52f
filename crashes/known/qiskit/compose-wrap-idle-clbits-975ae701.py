#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# unexpected-refusal: QiskitError: 'Circuit with classical bits cannot be converted to gate.'

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister


qr = QuantumRegister(1, 'q')
cr = ClassicalRegister(1, 'c')
circuit = QuantumCircuit(qr, cr)

try:
    moved = QuantumCircuit(circuit.num_qubits, circuit.num_clbits).compose(circuit, [0], range(circuit.num_clbits)[::-1], wrap=True)
    compiled = QuantumCircuit(circuit.num_qubits, circuit.num_clbits).compose(moved, [0], range(circuit.num_clbits)[::-1])
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'QiskitError' and 'Circuit with classical bits cannot be converted to gate.' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
