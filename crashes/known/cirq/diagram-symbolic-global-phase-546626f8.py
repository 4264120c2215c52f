# Cirq 1.7.0: Circuit.to_qasm raises TypeError on [subcircuit {symbolic global phase}] (Cannot convert expression to float)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import sympy

qubits = q = cirq.LineQubit.range(1)
theta = sympy.Symbol('theta')
alpha = sympy.Symbol('alpha')
sub0_q = cirq.LineQubit.range(1)
sub0 = cirq.FrozenCircuit(cirq.GlobalPhaseGate(sympy.exp(sympy.I * theta)).on())
circuit = cirq.Circuit(cirq.CircuitOperation(sub0, param_resolver={theta: 0.0, alpha: 0.0}))

try:
    compiled = circuit.copy()
    exported = compiled
    compiled = exported.to_qasm(qubit_order=qubits)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TypeError' and 'Cannot convert expression to float' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['NotImplementedError', 'QasmException', 'ValueError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
