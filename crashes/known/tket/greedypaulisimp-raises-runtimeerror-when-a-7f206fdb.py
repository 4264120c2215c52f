# TKET 2.18.5: GreedyPauliSimp raises RuntimeError on an empty circuit (Incompatible registers: c and q)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pytket.circuit import Circuit
from pytket.passes import GreedyPauliSimp

circuit = Circuit()
qr = circuit.add_q_register('qr', 1)
q = circuit.add_c_register('q', 1)

try:
    compiled = circuit.copy()
    GreedyPauliSimp().apply(compiled)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'RuntimeError' and 'Incompatible registers: c and q' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DecomposeClassicalError', 'NonConstError', 'QASMParseError', 'QASMUnsupportedError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
