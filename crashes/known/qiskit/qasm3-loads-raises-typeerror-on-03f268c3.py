# Qiskit 2.6.3: qasm3.loads raises TypeError on [subcircuit {symbolic power -1 of global phase}] (Parameter expression with unbound parameters {Standalone { name: "p0", uuid: 83…)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import qasm3

try:
    text = (
        'OPENQASM 3.0;\n'
        'include "stdgates.inc";\n'
        'gate g2(p0, p1) q0, q1 {\n'
        '  pow(-1) @ gphase(p0);\n'
        '}\n'
        'qubit[2] q;\n'
        'g2(0.0, 0.0) q[0], q[1];\n'
    )
    compiled = qasm3.loads(text)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TypeError' and 'Parameter expression with unbound parameters' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
