# TKET 2.18.5: CliffordPushThroughMeasures raises RuntimeError on [cx; measure twice], after Circuit.qubit_discard (Cannot append input qubit to discarded qubit)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pytket.circuit import Circuit
from pytket.passes import CliffordPushThroughMeasures

circuit = Circuit()
q = circuit.add_q_register('q', 2)
c = circuit.add_c_register('c', 2)
circuit.CX(q[1], q[0])
circuit.Measure(q[1], c[1])
circuit.Measure(q[0], c[0])

try:
    compiled = circuit.copy()
    compiled.qubit_discard_all()
    CliffordPushThroughMeasures().apply(compiled)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'RuntimeError' and 'Cannot append input qubit to discarded qubit' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DecomposeClassicalError', 'NonConstError', 'QASMParseError', 'QASMUnsupportedError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
