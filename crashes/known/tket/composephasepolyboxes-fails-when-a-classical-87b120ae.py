# TKET 2.18.5: ComposePhasePolyBoxes raises RuntimeError on [x] (Operation can not be added, found invalid parameter type)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pytket.circuit import Circuit
from pytket.passes import ComposePhasePolyBoxes

circuit = Circuit()
qr0 = circuit.add_q_register('qr0', 1)
q = circuit.add_c_register('q', 1)
circuit.X(qr0[0])

try:
    compiled = circuit.copy()
    ComposePhasePolyBoxes().apply(compiled)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'RuntimeError' and 'Operation can not be added, found invalid parameter type.' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DecomposeClassicalError', 'NonConstError', 'QASMParseError', 'QASMUnsupportedError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
