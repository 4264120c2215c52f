# BQSKit 1.2.1: OPENQASM2Language.decode raises LangException on [x twice], with broadcast in the text (Gate acts on 1 qubits, got 2 qubit variables)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from bqskit.ir.lang.qasm2 import OPENQASM2Language

try:
    compiled = OPENQASM2Language().decode(
        'OPENQASM 2.0;\n'
        'include "qelib1.inc";\n'
        'qreg q[2];\n'
        'x q;\n'
    )
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'LangException' and 'qubit variables.' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
