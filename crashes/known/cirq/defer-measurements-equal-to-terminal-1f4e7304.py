# Cirq 1.7.0: defer_measurements raises ValueError on [measure; if {x}; measure], with a bit that is written twice and a qubit that is used after its measurement (Deferred measurement for key=c not fou…
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq

q = cirq.LineQubit.range(1)
circuit = cirq.Circuit(
    cirq.measure(q[0], key='c'),
    cirq.X(q[0]).with_classical_controls('c'),
    cirq.measure(q[0], key='c'),
)

try:
    compiled = circuit.copy()
    compiled = cirq.defer_measurements(compiled)
    sorted(compiled.all_qubits())  # as each simulator does
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'Deferred measurement for key=' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
