# Cirq 1.7.0: Circuit.to_qasm raises TypeError on [measure; if {x}] (cirq.qasm does not expect qubits or args to be specifiedfor the given value of …)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq

qubits = q = cirq.LineQubit.range(1)
circuit = cirq.Circuit(cirq.measure(q[0], key='c'), cirq.DensePauliString('X').on(q[0]).with_classical_controls('c'))

try:
    compiled = circuit.copy()
    exported = compiled
    compiled = exported.to_qasm(qubit_order=qubits)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TypeError' and 'cirq.qasm does not expect qubits or args to be specifiedfor' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['NotImplementedError', 'QasmException', 'ValueError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
