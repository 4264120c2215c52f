#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# crash: PanicException: called `Result::unwrap()` on an `Err` value: ShapeError/IncompatibleLayout: incompatible me…

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

from qiskit import QuantumCircuit, QuantumRegister
from qiskit.circuit.library import CCXGate
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import CommutativeInverseCancellation


qr = QuantumRegister(3, 'q')
circuit = QuantumCircuit(qr)
circuit.append(CCXGate().power(-0.5).inverse(), [2, 1, 0])
circuit.x(0)

sys.excepthook = sys.__excepthook__  # a panic may be printed through it on its way up
try:
    compiled = PassManager([CommutativeInverseCancellation()]).run(circuit)
except BaseException as error:  # a Rust panic is not an Exception
    traceback.print_exc()
    if type(error).__name__ == 'PanicException' and '` on an `Err` value' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
