# Cirq 1.7.0: IdleMomentsGauge raises TypeError on [measure twice], with a bit that is written twice and gauge_ending=True (cirq.unitary failed)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq

q = cirq.LineQubit.range(2)
circuit = cirq.Circuit(cirq.measure(q[1], key='c'), cirq.measure(q[0], key='c'))

try:
    compiled = circuit.copy()
    gauge = cirq.transformers.gauge_compiling.IdleMomentsGauge(1, gauge_ending=True)
    compiled = gauge(compiled, rng_or_seed=0)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TypeError' and "cirq.unitary failed. Value doesn't have a" in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['NotImplementedError', 'QasmException', 'ValueError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
