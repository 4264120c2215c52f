# Cirq 1.7.0: defer_measurements raises ValueError on [measure twice; if {x}] (Duplicate qids for <cirq.TOFFOLI>)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq

q = cirq.LineQubit.range(1)
circuit = cirq.Circuit(
    cirq.measure(q[0], key='cr0'),
    cirq.measure(q[0], key='cr0'),
    cirq.X(q[0]).with_classical_controls(cirq.BitMaskKeyCondition('cr0', target_value=0, equal_target=True, index=0), cirq.KeyCondition(cirq.MeasurementKey('cr0'), index=1)),
)

try:
    compiled = circuit.copy()
    compiled = cirq.defer_measurements(compiled)
    sorted(compiled.all_qubits())  # as each simulator does
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'Expected unique qids but got' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
