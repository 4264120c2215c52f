# PennyLane 0.45.1: Operator.simplify raises TermsUndefinedError on a=combination(x=0, a=RZ)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import pennylane as qml

try:
    actual = qml.matrix(qml.simplify(qml.Hamiltonian([0.0, 1.0], [qml.RZ(1.0, 0), qml.X(0)])), wire_order=range(1))
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TermsUndefinedError':
        sys.exit(1)
    sys.exit(2)
print("no error")
