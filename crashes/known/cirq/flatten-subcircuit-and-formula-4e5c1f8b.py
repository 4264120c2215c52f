# Cirq 1.7.0: flatten raises TypeError on [x; subcircuit {symbolic rz}; symbolic global phase] (ParamResolver keys cannot be (non-symbol) formulas (exp(I*theta0)))
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import sympy

q = cirq.LineQubit.range(2)
alpha = sympy.Symbol('alpha')
theta0 = sympy.Symbol('theta0')
sub0_q = cirq.LineQubit.range(2)
sub0 = cirq.FrozenCircuit(cirq.rz(alpha).on(sub0_q[1]))
circuit = cirq.Circuit(
    cirq.X(q[0]),
    cirq.CircuitOperation(sub0, qubit_map={sub0_q[1]: q[0]}, param_resolver={alpha: theta0}),
    cirq.GlobalPhaseGate(sympy.exp(sympy.I * theta0)).on(),
)

try:
    compiled = circuit.copy()
    compiled, names = cirq.flatten(compiled)
    compiled = cirq.resolve_parameters_once(compiled, {symbol: formula for formula, symbol in names.items()})
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TypeError' and 'ParamResolver keys cannot be' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['NotImplementedError', 'QasmException', 'ValueError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
