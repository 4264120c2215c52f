# TKET 2.18.5: RemoveRedundancies raises RuntimeError on [cx; subcircuit {reset}] (Cannot dagger or transpose op: Reset)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pytket.circuit import CircBox, Circuit, Qubit
from pytket.passes import RemoveRedundancies

inner1 = Circuit(2, name='sub')
inner1.Reset(Qubit(0))
box1 = CircBox(inner1)
circuit = Circuit()
q = circuit.add_q_register('q', 2)
circuit.CX(q[1], q[0])
circuit.add_gate(box1, [q[1], q[0]])

try:
    compiled = circuit.copy()
    RemoveRedundancies().apply(compiled)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'RuntimeError' and 'Cannot dagger or transpose op' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DecomposeClassicalError', 'NonConstError', 'QASMParseError', 'QASMUnsupportedError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
