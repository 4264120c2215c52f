# TKET 2.18.5: CliffordResynthesis raises RuntimeError on [barrier] (Cannot be applied to a SymplecticTableau: not a Clifford gate: Barrier)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pytket.circuit import Circuit
from pytket.passes import CliffordResynthesis

circuit = Circuit()
q = circuit.add_q_register('q', 1)
circuit.add_barrier([q[0]])

try:
    compiled = circuit.copy()
    CliffordResynthesis().apply(compiled)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'RuntimeError' and 'Cannot be applied to a SymplecticTableau' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DecomposeClassicalError', 'NonConstError', 'QASMParseError', 'QASMUnsupportedError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
