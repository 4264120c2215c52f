#!/usr/bin/env python3
# Seen with Cirq 1.7.0.
# unexpected-refusal: ValueError: Clifford Gate can only be constructed from the operations that has stabilizer effe…

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

import cirq


qubits = q = cirq.LineQubit.range(3)
sub0_q = cirq.LineQubit.range(3)
sub0 = cirq.FrozenCircuit(
    cirq.X(sub0_q[1]),
)
circuit = cirq.Circuit(
    cirq.CircuitOperation(sub0, qubit_map={sub0_q[1]: q[1]}),
)

try:
    compiled = circuit.copy()
    compiled = cirq.add_dynamical_decoupling(compiled)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'Clifford Gate can only be constructed from the operations that' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
