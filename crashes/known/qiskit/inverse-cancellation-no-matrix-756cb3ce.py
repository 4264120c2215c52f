#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# crash: TypeError: Parameter expression with unbound parameters {Standalone { name: "phi", uuid: ad6b26d5-fc34-45cf…

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

from qiskit import QuantumCircuit, QuantumRegister
from qiskit.circuit import AnnotatedOperation, InverseModifier, Parameter
from qiskit.circuit.library import U2Gate
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import CommutativeInverseCancellation


theta = Parameter('phi')
qr = QuantumRegister(1, 'q')
circuit = QuantumCircuit(qr)
circuit.x(0)
circuit.append(AnnotatedOperation(U2Gate(0.0, theta), [InverseModifier()]), [0])

try:
    compiled = PassManager([CommutativeInverseCancellation(matrix_based=True)]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TypeError' and 'Parameter expression with unbound parameters' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
