# TKET 2.18.5: circuit_from_qasm_str raises RuntimeError on [subcircuit], with gate_name=bridge (1 args provided, but BRIDGE requires 3)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pytket.qasm import circuit_from_qasm_str

try:
    compiled = circuit_from_qasm_str(
        'OPENQASM 2.0;\n'
        'include "qelib1.inc";\n'
        'gate bridge q0 {\n'
        '}\n'
        'qreg q[1];\n'
        'bridge q[0];\n'
    )
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'RuntimeError' and 'args provided, but' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DecomposeClassicalError', 'NonConstError', 'QASMParseError', 'QASMUnsupportedError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
