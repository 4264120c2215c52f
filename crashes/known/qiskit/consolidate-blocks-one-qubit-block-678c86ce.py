#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# unexpected-refusal: DAGCircuitError: 'Number of qubits in the replacement operation (2) is not equal to the number…

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

from qiskit import QuantumCircuit, QuantumRegister
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import CollectMultiQBlocks, ConsolidateBlocks


qr = QuantumRegister(1, 'q')
circuit = QuantumCircuit(qr)
circuit.h(0)
circuit.x(0)

try:
    basis = ['rzz']
    compiled = PassManager([CollectMultiQBlocks(), ConsolidateBlocks(basis_gates=basis)]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'DAGCircuitError' and 'Number of qubits in the replacement operation' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
