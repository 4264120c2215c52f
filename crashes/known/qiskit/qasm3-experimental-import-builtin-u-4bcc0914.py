# Qiskit 2.6.3: qasm3.loads_experimental raises QASM3ImporterError on [u] (internal error: unknown gate SymbolId(6))
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import qasm3

try:
    text = (
        'OPENQASM 3.0;\n'
        'include "stdgates.inc";\n'
        'qubit[1] q;\n'
        'U(0.0, 0.0, 0.0) q[0];\n'
    )
    compiled = qasm3.loads_experimental(text)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'QASM3ImporterError' and 'internal error: unknown gate' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
