# Cirq 1.7.0: controlled_by raises ValueError on [symbolic rz], with whole=True (Cannot control channel with non-unitary operators: [ 0: ───Rz(0)─── ])
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import sympy

q = cirq.LineQubit.range(1)
theta = sympy.Symbol('theta')
circuit = cirq.Circuit(cirq.rz((theta - theta)).on(q[0]))

try:
    compiled = circuit.copy()
    control = cirq.NamedQubit('control')
    controlled = [op.controlled_by(control) for op in [cirq.CircuitOperation(compiled.freeze())]]
    compiled = cirq.Circuit(cirq.X(control), controlled, cirq.X(control))
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'Cannot control channel with non-unitary operators' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
