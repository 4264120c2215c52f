#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# unexpected-refusal: DAGCircuitError: 'already present in the circuit'

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import UnrollForLoops


qr = QuantumRegister(1, 'q')
cr = ClassicalRegister(1, 'c')
circuit = QuantumCircuit(qr, cr)
var = circuit.add_var('var', False)
with circuit.for_loop(range(1, 2, 1)):
    circuit.store(cr[0], var)

try:
    compiled = PassManager([UnrollForLoops()]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'DAGCircuitError' and 'already present in the circuit' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
