# Cirq 1.7.0: cirq.final_density_matrix raises ValueError on c=(steps=[feedback]), order=qubit_order (Unexpected extra qubits: {_MeasurementQid(cirq.MeasurementKey(name='a'), cirq.L…)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np

def some_matrix(rows, columns, seed):
    parts = np.random.RandomState(seed).normal(size=(2, rows, columns))
    return parts[0] + 1j * parts[1]

def some_unitary(size, seed):
    return np.linalg.qr(some_matrix(size, size, seed))[0]

try:
    actual = cirq.final_density_matrix(cirq.I.on_each(cirq.LineQubit.range(2)) + cirq.Circuit([[cirq.measure(cirq.q(0), key='a' * 1), cirq.MatrixGate(some_unitary(2, 0), qid_shape=(2,) * 1, name=None).on(cirq.q(0)).with_classical_controls('a' * 1)]]), qubit_order=cirq.LineQubit.range(2))
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'Unexpected extra qubits' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
