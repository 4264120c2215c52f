#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# crash: KeyError: <Qubit register=(1, "q"), index=0>

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister, qasm2, transpile
from qiskit.transpiler import CouplingMap


qr = QuantumRegister(1, 'q')
cr = ClassicalRegister(1, 'c')
circuit = QuantumCircuit(qr, cr)
with circuit.if_test((cr, 1)):
    circuit.x(0)

try:
    edges = [(0, 1), (1, 0)]
    coupling_map = CouplingMap(edges)
    compiled = transpile(circuit, optimization_level=0, coupling_map=coupling_map, seed_transpiler=0)
    layout1 = compiled.layout
    exported = compiled
    if exported.layout:
        exported.barrier()  # names every qubit
    compiled = qasm2.dumps(exported)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'KeyError':
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
