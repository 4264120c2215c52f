# TKET 2.18.5: AutoRebase raises RuntimeError on [if {fsim}], with allow_swaps=True (Cannot add conditions to an implicit wireswap)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pytket.circuit import Circuit, OpType
from pytket.passes import AutoRebase

circuit = Circuit()
q = circuit.add_q_register('q', 2)
c = circuit.add_c_register('c', 1)
circuit.FSim(0.5, 0, q[1], q[0], condition_bits=[c[0]], condition_value=1)

try:
    compiled = circuit.copy()
    AutoRebase({OpType.CX, OpType.TK1}, allow_swaps=True).apply(compiled)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'RuntimeError' and 'Cannot add conditions to an implicit wireswap' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DecomposeClassicalError', 'NonConstError', 'QASMParseError', 'QASMUnsupportedError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
