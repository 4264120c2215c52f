# Cirq 1.7.0: pow raises TypeError on [tagged phased_xz] (unsupported operand type(s) for ** or pow(): 'GateOperation' and 'int')
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq

q = cirq.LineQubit.range(1)
circuit = cirq.Circuit(cirq.PhasedXZGate(x_exponent=0, z_exponent=0, axis_phase_exponent=0).on(q[0]).with_tags('keep'))

try:
    compiled = circuit.copy()
    parts = lambda op: [cirq.pow(op, exponent, None) if op.gate else None for exponent in (2, -1)]
    compiled = cirq.Circuit(op if None in parts(op) else parts(op) for op in compiled.all_operations())
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TypeError' and 'unsupported operand' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['NotImplementedError', 'QasmException', 'ValueError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
