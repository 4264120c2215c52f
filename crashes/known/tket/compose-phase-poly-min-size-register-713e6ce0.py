# TKET 2.18.5: ComposePhasePolyBoxes raises IndexError on [z], with min_size=1 (map::at)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pytket.circuit import Circuit
from pytket.passes import ComposePhasePolyBoxes

circuit = Circuit()
qr0 = circuit.add_q_register('qr0', 1)
circuit.Z(qr0[0])

try:
    compiled = circuit.copy()
    ComposePhasePolyBoxes(min_size=1).apply(compiled)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'IndexError' and 'map::at' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DecomposeClassicalError', 'NonConstError', 'QASMParseError', 'QASMUnsupportedError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
