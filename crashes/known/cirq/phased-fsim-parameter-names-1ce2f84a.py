# Cirq 1.7.0: controlled_by raises ValueError on [symbolic phased_fsim; symbolic rz], with whole=True (Cannot control channel with non-unitary operators: [ 0: ───PhFSim(0, 0, theta1,…)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import sympy

def bind(circuit, values):
    return cirq.resolve_parameters(circuit, dict(values))

q = cirq.LineQubit.range(2)
theta1 = sympy.Symbol('theta1')
theta2 = sympy.Symbol('theta2')
circuit = cirq.Circuit(cirq.PhasedFSimGate(-0.0, 0.0, theta1, 0.0, -0.0).on(q[0], q[1]), cirq.rz(theta2).on(q[0]))

try:
    compiled = circuit.copy()
    control = cirq.NamedQubit('control')
    controlled = [op.controlled_by(control) for op in [cirq.CircuitOperation(compiled.freeze())]]
    compiled = cirq.Circuit(cirq.X(control), controlled, cirq.X(control))
    bind(compiled, {'theta1': -2.403143205802303, 'theta2': -3.141592653589793})
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'Cannot control channel with non-unitary operators' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['NotImplementedError', 'QasmException'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
