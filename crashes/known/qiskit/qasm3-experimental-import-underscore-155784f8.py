# Qiskit 2.6.3: qasm3.loads_experimental raises QASM3ImporterError on an empty circuit, with the name 'τ' (errors during parsing; see printed errors)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import qasm3

try:
    text = (
        'OPENQASM 3.0;\n'
        'include "stdgates.inc";\n'
        'qubit[1] _;\n'
    )
    compiled = qasm3.loads_experimental(text)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'QASM3ImporterError' and 'errors during parsing; see printed errors' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
