# Cirq 1.8.0: apply_lazy_args_on_circuit_operation raises RecursionError on [subcircuit {symbolic rz}] (Evaluation of phi indirectly contains itself)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import sympy

q = cirq.LineQubit.range(2)
phi = sympy.Symbol('phi')
theta = sympy.Symbol('theta')
sub0_q = cirq.LineQubit.range(2)
sub0 = cirq.FrozenCircuit(cirq.rz(phi).on(sub0_q[0]))
circuit = cirq.Circuit(
    cirq.CircuitOperation(sub0, qubit_map={sub0_q[0]: q[0]}, measurement_key_map={'m0': 'c'}, param_resolver={phi: (phi / 2.0), theta: 0.0}),
)

try:
    compiled = circuit.copy()
    compiled = cirq.transformers.apply_lazy_args_on_circuit_operation(compiled)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'RecursionError' and 'Evaluation of phi indirectly contains itself.' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['NotImplementedError', 'QasmException', 'ValueError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
