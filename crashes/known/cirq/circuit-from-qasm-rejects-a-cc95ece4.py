# Cirq 1.7.0: circuit_from_qasm raises QasmException on [rz], with literal in the text (Syntax error: 'e')
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from cirq.contrib.qasm_import import circuit_from_qasm

try:
    compiled = circuit_from_qasm(
        'OPENQASM 2.0;\n'
        'include "qelib1.inc";\n'
        'qreg q[1];\n'
        'rz(31.651545984917163423233e+1) q[0];\n'
    )
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'QasmException' and 'Syntax error:' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
