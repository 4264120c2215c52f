# TKET 2.18.5: KAKDecomposition raises RuntimeError on [cx twice; subcircuit] (Cannot obtain matrix from op: CircBox)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pytket.circuit import CircBox, Circuit
from pytket.passes import KAKDecomposition

inner1 = Circuit(2, name='g0')
box1 = CircBox(inner1)
circuit = Circuit()
q = circuit.add_q_register('q', 2)
circuit.CX(q[0], q[1])
circuit.CX(q[1], q[0])
circuit.add_gate(box1, [q[0], q[1]])

try:
    compiled = circuit.copy()
    KAKDecomposition().apply(compiled)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'RuntimeError' and 'Cannot obtain matrix from op' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DecomposeClassicalError', 'NonConstError', 'QASMParseError', 'QASMUnsupportedError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
