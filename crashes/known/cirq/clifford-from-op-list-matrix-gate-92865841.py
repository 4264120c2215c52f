# Cirq 1.7.0: decompose_clifford_tableau_to_operations raises TypeError on [unitary] (Failed to act action on state argument)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np

qubits = q = cirq.LineQubit.range(2)
circuit = cirq.Circuit(
    cirq.MatrixGate(np.array([[-1+3.6739403974420594e-16j, -0.0, -0.0, -0.0], [-0.0, -1+3.6739403974420594e-16j, -0.0, -0.0], [-0.0, -0.0, -0.0, -1+3.6739403974420594e-16j], [-0.0, -0.0, -1+3.6739403974420594e-16j, -0.0]])).on(q[0], q[1]),
)

try:
    compiled = circuit.copy()
    tableau = cirq.CliffordGate.from_op_list(list(compiled.all_operations()), qubits).clifford_tableau
    compiled = cirq.Circuit(cirq.decompose_clifford_tableau_to_operations(qubits, tableau))
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TypeError' and 'Failed to act action on state argument.' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['NotImplementedError', 'QasmException', 'ValueError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
