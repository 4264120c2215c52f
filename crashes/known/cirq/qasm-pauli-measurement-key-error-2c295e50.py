# Cirq 1.7.0: Circuit.to_qasm raises KeyError on [measure], after measure_single_paulistring ('c')
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq

qubits = q = cirq.LineQubit.range(1)
circuit = cirq.Circuit(cirq.measure(q[0], key='c'))

try:
    compiled = circuit.copy()
    def in_x_basis(op):
        if not isinstance(op.gate, cirq.MeasurementGate) or len(op.qubits) > 1 or op.qubits[0].dimension > 2:
            return op
        observable = cirq.X(*op.qubits) * (-1 if any(op.gate.invert_mask) else 1)
        return cirq.H(*op.qubits), cirq.measure_single_paulistring(observable, key=op.gate.mkey), cirq.H(*op.qubits)
    compiled = cirq.Circuit(in_x_basis(op) for op in compiled.all_operations())
    exported = compiled
    compiled = exported.to_qasm(qubit_order=qubits)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'KeyError':
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['NotImplementedError', 'QasmException', 'ValueError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
