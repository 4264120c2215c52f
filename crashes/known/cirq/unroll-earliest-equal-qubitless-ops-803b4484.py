# Cirq 1.7.0: unroll_circuit_op_greedy_earliest raises ValueError on [subcircuit twice] (Can't remove [ ] @ 0 because it doesn't exist)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq

q = cirq.LineQubit.range(2)
sub0_q = cirq.LineQubit.range(2)
sub0 = cirq.FrozenCircuit()
circuit = cirq.Circuit(cirq.CircuitOperation(sub0), cirq.CircuitOperation(sub0))

try:
    compiled = circuit.copy()
    compiled = cirq.unroll_circuit_op_greedy_earliest(compiled, tags_to_check=None)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and "because it doesn't exist." in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
