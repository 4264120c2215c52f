# pytket-cirq 0.43.0: cirq-round-trip raises TypeError on [cswap] (CSwapGate() takes no arguments)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pytket.circuit import Bit, Circuit, Qubit
from pytket.extensions.cirq import cirq_to_tk, tk_to_cirq

circuit = Circuit()
q = circuit.add_q_register('q', 3)
circuit.CSWAP(q[2], q[0], q[1])
qubits = q.to_list()
bits = []

try:
    compiled = circuit.copy()
    compiled = cirq_to_tk(tk_to_cirq(compiled, copy_all_qubits=True))
    renamed1 = {qubit: Qubit('q', qubit.index) for qubit in qubits} | {bit: Bit(f'{bit}_b') for bit in bits}
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TypeError' and 'takes no arguments' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DecomposeClassicalError', 'NonConstError', 'QASMParseError', 'QASMUnsupportedError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
