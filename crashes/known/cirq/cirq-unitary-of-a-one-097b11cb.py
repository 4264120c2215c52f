# Cirq 1.8.0: add_dynamical_decoupling raises ValueError on [subcircuit {global phase; x}] (shapes (2,2) and (1,1) not aligned: 2 (dim 1) != 1 (dim 0))
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq

q = cirq.LineQubit.range(4)
sub0_q = cirq.LineQubit.range(4)
sub0 = cirq.FrozenCircuit(cirq.GlobalPhaseGate(1).on(), cirq.X(sub0_q[1]))
circuit = cirq.Circuit(cirq.CircuitOperation(sub0, qubit_map={sub0_q[1]: q[3]}))

try:
    compiled = circuit.copy()
    compiled = cirq.add_dynamical_decoupling(compiled)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'not aligned' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
