# Cirq 1.8.0: merge_single_qubit_moments_to_phxz raises TypeError on [subcircuit {symbolic rz}; x] (cirq.unitary failed)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import sympy

q = cirq.LineQubit.range(2)
alpha = sympy.Symbol('alpha')
sub0_q = cirq.LineQubit.range(2)
sub0 = cirq.FrozenCircuit(cirq.rz(alpha).on(sub0_q[1]))
circuit = cirq.Circuit(cirq.CircuitOperation(sub0, qubit_map={sub0_q[1]: q[1]}, param_resolver={alpha: 0.0}), cirq.X(q[1]))

try:
    compiled = circuit.copy()
    compiled = cirq.merge_single_qubit_moments_to_phxz(compiled)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TypeError' and "cirq.unitary failed. Value doesn't have a" in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['NotImplementedError', 'QasmException', 'ValueError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
