# Qiskit 2.6.3: PiecewisePolynomialPauliRotationsGate.evaluate raises IndexError on its plainest input (list index out of range)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit.circuit.library import PiecewisePolynomialPauliRotationsGate

try:
    actual = PiecewisePolynomialPauliRotationsGate(2, [0, 1], [[1.0, 1.0], [1.0, 1.0]]).evaluate(0)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'IndexError' and 'list index out of range' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
