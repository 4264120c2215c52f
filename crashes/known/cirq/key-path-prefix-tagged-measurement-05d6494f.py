# Cirq 1.7.0: with_key_path_prefix raises TypeError on [tagged subcircuit {measure}] (Not an Operation or Iterable: <class 'NotImplementedType'> NotImplemented)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq

q = cirq.LineQubit.range(2)
sub0_q = cirq.LineQubit.range(2)
sub0 = cirq.FrozenCircuit(cirq.measure(sub0_q[0], key='m1'))
circuit = cirq.Circuit(
    cirq.CircuitOperation(sub0, qubit_map={sub0_q[0]: q[0]}, measurement_key_map={'m0': 'c_0', 'm1': 'c_1'}).with_tags('mark'),
)

try:
    compiled = circuit.copy()
    compiled = cirq.with_key_path_prefix(compiled, ('outer',))
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TypeError' and 'Not an Operation or Iterable' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['NotImplementedError', 'QasmException', 'ValueError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
