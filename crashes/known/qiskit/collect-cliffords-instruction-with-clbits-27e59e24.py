#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# unexpected-refusal: QiskitError: 'Cannot apply Instruction with classical bits: sub'

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import CollectCliffords


def subcircuit():
    block = QuantumCircuit(1, 1, name='sub')
    return block
qr = QuantumRegister(1, 'q')
cr = ClassicalRegister(1, 'c')
circuit = QuantumCircuit(qr, cr)
circuit.append(subcircuit().to_instruction(), [0], [0])

try:
    compiled = PassManager([CollectCliffords(min_block_size=1, matrix_based=True)]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'QiskitError' and 'Cannot apply Instruction with classical bits' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
