# TKET 2.18.5: circuit_from_qasm_str raises UnexpectedToken on [subcircuit {symbolic rz}] (Unexpected token Token('LPAR', '(') at line 4, column 9)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pytket.qasm import circuit_from_qasm_str

try:
    compiled = circuit_from_qasm_str(
        'OPENQASM 2.0;\n'
        'include "qelib1.inc";\n'
        'gate sub0(p0, p1) q0, q1 {\n'
        '  rz(exp((-p0) * p1)) q1;\n'
        '}\n'
        'qreg q[2];\n'
        'sub0(0.0, 0.0) q[0], q[1];\n'
    )
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'UnexpectedToken' and 'Unexpected token' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DecomposeClassicalError', 'NonConstError', 'QASMParseError', 'QASMUnsupportedError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
