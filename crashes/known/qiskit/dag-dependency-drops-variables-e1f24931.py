#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# crash: PanicException: called `Option::unwrap()` on a `None` value

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

from qiskit import QuantumCircuit, QuantumRegister
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import CollectCliffords


qr = QuantumRegister(1, 'q')
circuit = QuantumCircuit(qr)
var = circuit.add_var('var1', False)

sys.excepthook = sys.__excepthook__  # a panic may be printed through it on its way up
try:
    compiled = PassManager([CollectCliffords(do_commutative_analysis=True)]).run(circuit)
except BaseException as error:  # a Rust panic is not an Exception
    traceback.print_exc()
    if type(error).__name__ == 'PanicException' and 'called `Option::' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
