#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# crash: TypeError: Parameter expression with unbound parameters {Standalone { name: "beta", uuid: bb9618db-493d-489…

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

from qiskit import QuantumCircuit, QuantumRegister
from qiskit.circuit import Parameter, SessionEquivalenceLibrary
from qiskit.circuit.library import XXPlusYYGate
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import BasisTranslator, Optimize1qGates


theta = Parameter('beta')
qr = QuantumRegister(2, 'q')
circuit = QuantumCircuit(qr)
circuit.append(XXPlusYYGate(0.0, theta), [1, 0])

try:
    basis = ['p', 'u', 'cx']
    compiled = PassManager([
        BasisTranslator(SessionEquivalenceLibrary, basis),
        Optimize1qGates(),
    ]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TypeError' and 'Parameter expression with unbound parameters' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
