# TKET 2.18.5: CombineCondPass raises RuntimeError on [if {barrier}] (Please use `add_barrier` to add a barrier to a circuit)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pytket.circuit import Circuit
from pytket.passes import CombineCondPass

circuit = Circuit()
q = circuit.add_q_register('q', 1)
c = circuit.add_c_register('c', 1)
circuit.add_conditional_barrier([q[0]], condition_bits=[c[0]], value=1)

try:
    compiled = circuit.copy()
    CombineCondPass().apply(compiled)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'RuntimeError' and 'Please use `add_barrier` to add a barrier to a circuit.' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DecomposeClassicalError', 'NonConstError', 'QASMParseError', 'QASMUnsupportedError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
