# BQSKit 1.2.1: OPENQASM2Language.decode raises AttributeError on [cx], with several registers and broadcast in the text (Token' object has no attribute 'children)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from bqskit.ir.lang.qasm2 import OPENQASM2Language

try:
    compiled = OPENQASM2Language().decode(
        'OPENQASM 2.0;\n'
        'include "qelib1.inc";\n'
        'qreg q0[1];\n'
        'qreg q1[1];\n'
        'cx q0, q1;\n'
    )
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'AttributeError' and 'object has no attribute' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['LangException'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
