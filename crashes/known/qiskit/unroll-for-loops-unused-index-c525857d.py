#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# unexpected-refusal: CircuitError: 'Cannot bind parameters (_loop_i_0) not present in the circuit.'

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

from qiskit import QuantumCircuit, QuantumRegister
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import UnrollForLoops


qr = QuantumRegister(1, 'q')
circuit = QuantumCircuit(qr)
with circuit.for_loop(range(1)) as index:
    with circuit.for_loop(()):
        circuit.rz(index, 0)

try:
    compiled = PassManager([UnrollForLoops()]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'CircuitError' and 'not present in the circuit.' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
