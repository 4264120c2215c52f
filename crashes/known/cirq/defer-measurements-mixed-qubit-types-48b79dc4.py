# Cirq 1.7.0: defer_measurements raises TypeError on [measure; x], with a qubit that is used after its measurement and a measurement of several qubits (<' not supported between instances of 'tuple' and…
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq

q = cirq.LineQubit.range(1) + cirq.GridQubit.rect(1, 1, top=1)
circuit = cirq.Circuit(cirq.measure(q[0], q[1], key='c0'), cirq.X(q[0]))

try:
    compiled = circuit.copy()
    compiled = cirq.defer_measurements(compiled)
    sorted(compiled.all_qubits())  # as each simulator does
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TypeError' and 'not supported between instances of' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['NotImplementedError', 'QasmException', 'ValueError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
