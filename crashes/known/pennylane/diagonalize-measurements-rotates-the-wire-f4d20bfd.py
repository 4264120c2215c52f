# PennyLane 0.45.1: diagonalize_measurements gives a wrong value for asked=[…, expval(a=projector)]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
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

expected = [0.827609215092, 0.780077877422]
actual = results_after(qml.transforms.diagonalize_measurements, [qml.StatePrep(some_state(2, 0), range(1))], [qml.expval(qml.X(0)), qml.expval(qml.Projector([0], 0))], to_eigvals=False)

print("expected:", expected, "actual:", actual, sep="\n")
sys.exit(0 if np.shape(actual) == np.shape(expected) and np.allclose(actual, expected, atol=1e-06) else 1)
