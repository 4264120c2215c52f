# Cirq 1.7.0: drop_negligible_operations raises TypeError on [subcircuit {symbolic crz}], with deep=True (ufunc 'float_power' not supported for the input types, and the inputs could not…)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import sympy

q = cirq.LineQubit.range(2)
theta0 = sympy.Symbol('theta0')
sub0_q = cirq.LineQubit.range(2)
sub0 = cirq.FrozenCircuit(cirq.rz(theta0).controlled().on(sub0_q[0], sub0_q[1]))
circuit = cirq.Circuit(
    cirq.CircuitOperation(sub0, qubit_map={sub0_q[0]: q[0], sub0_q[1]: q[1]}, param_resolver={theta0: theta0}),
)

try:
    compiled = circuit.copy()
    gateset = cirq.CZTargetGateset()
    compiled = cirq.optimize_for_target_gateset(compiled, gateset=gateset, context=cirq.TransformerContext(deep=True))
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TypeError' and 'not supported for the input types, and the' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['NotImplementedError', 'QasmException', 'ValueError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
