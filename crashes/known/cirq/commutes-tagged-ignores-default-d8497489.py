# Cirq 1.7.0: insertion_sort_transformer raises TypeError on [measure; tagged cx], with a qubit that is used after its measurement (Failed to determine whether or not cirq.CNOT(cirq.LineQubit(0), cirq.…
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq

q = cirq.LineQubit.range(2)
circuit = cirq.Circuit(cirq.measure(q[1], key='c'), cirq.CNOT(q[0], q[1]).with_tags('keep'))

try:
    compiled = circuit.copy()
    compiled = cirq.transformers.insertion_sort_transformer(compiled)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TypeError' and 'Failed to determine whether or not' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['NotImplementedError', 'QasmException', 'ValueError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
