#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# crash: KeyError: DAGOpNode(op=Instruction(name='mcmt_o0', num_qubits=4, num_clbits=0, params=[]), qargs=(<Qubit re…

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

from qiskit import QuantumCircuit, QuantumRegister
from qiskit.circuit.library import MCMTGate, YGate
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import CollectCliffords


qr = QuantumRegister(4, 'q')
circuit = QuantumCircuit(qr)
circuit.append(MCMTGate(YGate(), 2, 2, ctrl_state='00'), [0, 1, 2, 3])
circuit.x(2)

try:
    compiled = PassManager([CollectCliffords(collect_from_back=True)]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'KeyError':
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
