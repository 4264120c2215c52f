# BQSKit 1.2.1: OPENQASM2Language.decode raises NameError on [rz 12 times], with expression in the text (name 'sqrt' is not defined)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from bqskit.ir.lang.qasm2 import OPENQASM2Language

try:
    compiled = OPENQASM2Language().decode(
        'OPENQASM 2.0;\n'
        'include "qelib1.inc";\n'
        'qreg q[1];\n'
        'rz(0.0) q[0];\n'
        'rz(0.0) q[0];\n'
        'rz(2.0 - 1.0 - 1) q[0];\n'
        'rz(0.0 * cos(0)) q[0];\n'
        'rz(-2^2 + 4.0) q[0];\n'
        'rz(0.0) q[0];\n'
        'rz(0.00000000000000000e+00) q[0];\n'
        'rz(-0.0 * -1) q[0];\n'
        'rz(3.0 - 2.0 - 1) q[0];\n'
        'rz((0.0)) q[0];\n'
        'rz(0.00000000000000000e+00) q[0];\n'
        'rz(sqrt(4.0) * 0.0 / 2) q[0];\n'
    )
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'NameError' and 'is not defined' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['LangException'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
