# Cirq 1.7.0: optimized_circuit raises AssertionError on [cz twice; phased_fsim twice] (Unexpected insertion index order, 2 >= 0, len: 16)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
from math import pi
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
from cirq.contrib.paulistring import optimized_circuit

q = cirq.LineQubit.range(4)
circuit = cirq.Circuit(
    cirq.CZ.on(q[0], q[1]),
    cirq.ControlledGate(cirq.Z).on(q[0], q[3]),
    cirq.PhasedFSimGate(pi / 2, -4.71238898138469, 0.0, 0.0, 0.0).on(q[2], q[3]),
    cirq.PhasedFSimGate(-0.0, 0.0, 0.0, -0.0, pi / 2).on(q[2], q[1]),
)

try:
    compiled = circuit.copy()
    compiled = optimized_circuit(compiled, repeat=2)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'AssertionError' and 'Unexpected insertion index order,' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['NotImplementedError', 'QasmException', 'ValueError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
