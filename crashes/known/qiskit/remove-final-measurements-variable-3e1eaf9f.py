#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# unexpected-refusal: CircuitError: "'Var(UUID('51a8b536-5a33-45e5-9c81-cbf85aecf8a2'), Uint(1), name='var')' is not…

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

from qiskit import QuantumCircuit, QuantumRegister
from qiskit.circuit.classical import expr, types


qr = QuantumRegister(1, 'q')
circuit = QuantumCircuit(qr)
var = circuit.add_var('var', expr.lift(0, types.Uint(1)))

try:
    compiled = circuit.remove_final_measurements(inplace=False)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'CircuitError' and ")' is not present in this circuit" in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
