# Cirq 1.7.0: add_dynamical_decoupling raises TypeError on [controlled phased_iswap] (Failed to act action on state argument)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq

q = cirq.LineQubit.range(3)
circuit = cirq.Circuit(cirq.PhasedISwapPowGate(phase_exponent=0, exponent=0).on(q[2], q[0]).controlled_by(q[1]))

try:
    compiled = circuit.copy()
    before = compiled
    compiled = cirq.add_dynamical_decoupling(compiled)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TypeError' and 'Failed to act action on state argument.' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['NotImplementedError', 'QasmException', 'ValueError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
