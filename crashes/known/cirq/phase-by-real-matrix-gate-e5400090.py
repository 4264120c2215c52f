# Cirq 1.7.0: phase_by raises UFuncTypeError on [unitary] (Cannot cast ufunc 'multiply' output from dtype('complex128') to dtype('float64'…)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np

q = cirq.LineQubit.range(1)
circuit = cirq.Circuit(cirq.MatrixGate(np.array([[1.0, 0.0], [0.0, 1.0]])).on(q[0]))

try:
    compiled = circuit.copy()
    def conjugated(op):
        index = (len(op.qubits) - 1) * 5 // 10
        phased = cirq.phase_by(op, 0.25, index, None) if op.qubits and cirq.has_unitary(op) else None
        if phased is None:
            return op
        return cirq.Z(op.qubits[index]) ** 0.5, phased, cirq.Z(op.qubits[index]) ** -0.5
    compiled = cirq.Circuit(map(conjugated, compiled.all_operations()))
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'UFuncTypeError' and 'Cannot cast ufunc' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['NotImplementedError', 'QasmException', 'ValueError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
