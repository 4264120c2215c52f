#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# crash: PanicException: internal error: entered unreachable code: We cannot have unsupported names at this step of …

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

from qiskit import QuantumCircuit, QuantumRegister
from qiskit.circuit import SessionEquivalenceLibrary
from qiskit.circuit.library import iSwapGate
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import BasisTranslator, HighLevelSynthesis, LitinskiTransformation


def subcircuit():
    block = QuantumCircuit(2, name='sub0')
    block.append(iSwapGate().inverse(), [0, 1])
    return block
qr = QuantumRegister(2, 'q')
circuit = QuantumCircuit(qr)
circuit.append(subcircuit().to_gate().inverse(), [1, 0])
circuit.x(0)

sys.excepthook = sys.__excepthook__  # a panic may be printed through it on its way up
try:
    basis = ['sx', 'iswap', 'rz']
    compiled = PassManager([
        HighLevelSynthesis(basis_gates=basis, equivalence_library=SessionEquivalenceLibrary),
        BasisTranslator(SessionEquivalenceLibrary, basis),
        LitinskiTransformation(),
    ]).run(circuit)
except BaseException as error:  # a Rust panic is not an Exception
    traceback.print_exc()
    if type(error).__name__ == 'PanicException' and 'internal error: entered unreachable code' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
