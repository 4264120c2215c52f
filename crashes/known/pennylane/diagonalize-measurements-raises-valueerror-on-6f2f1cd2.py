# PennyLane 0.45.1: diagonalize_measurements raises ValueError on asked=[var(a=scaled(a=sum(a=I)))] (This function only supports pauli words)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
import pennylane as qml

def results_after(transform, ops, measurements, **options):
    tapes, combine = transform(qml.tape.QuantumScript(ops, measurements), **options)
    return np.real_if_close(np.ravel(combine(qml.execute(tapes, qml.device('default.qubit')))))

def some_matrix(rows, columns, seed):
    parts = np.random.RandomState(seed).normal(size=(2, rows, columns))
    return parts[0] + 1j * parts[1]

def some_unitary(size, seed):
    return np.linalg.qr(some_matrix(size, size, seed))[0]

def some_state(size, seed):
    return some_unitary(size, seed)[:, 0].copy()

try:
    actual = results_after(qml.transforms.diagonalize_measurements, [qml.StatePrep(some_state(2, 0), range(1))], [qml.var(1.0 * (qml.I(0) + qml.X(0)))], to_eigvals=False)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'This function only supports pauli words.' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
