# TKET 2.18.5: Circuit.depth_2q raises RuntimeError on [if {x}], with a classical expression as a condition (Bad operation type: ClExpr)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pytket.circuit import Circuit
from pytket.circuit.logic_exp import BitXor

circuit = Circuit()
q = circuit.add_q_register('q', 1)
c = circuit.add_c_register('c', 1)
circuit.X(q[0], condition=BitXor(c[0], c[0]))

try:
    compiled = circuit.copy()
    compiled.depth_2q()
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'RuntimeError' and 'Bad operation type' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DecomposeClassicalError', 'NonConstError', 'QASMParseError', 'QASMUnsupportedError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
