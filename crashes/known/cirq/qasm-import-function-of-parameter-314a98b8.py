# Cirq 1.7.0: circuit_from_qasm raises TypeError on [subcircuit {symbolic rz}] (loop of ufunc does not support argument 0 of type Add which has no callable log…)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from cirq.contrib.qasm_import import circuit_from_qasm

try:
    compiled = circuit_from_qasm(
        'OPENQASM 2.0;\n'
        'include "qelib1.inc";\n'
        'gate sub0(p0, p1) q0 {\n'
        '  rz(ln(1.0 + p0)) q0;\n'
        '}\n'
        'qreg q[1];\n'
        'sub0(0.0, 0.0) q[0];\n'
    )
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TypeError' and 'loop of ufunc does not support argument' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['NotImplementedError', 'QasmException', 'ValueError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
