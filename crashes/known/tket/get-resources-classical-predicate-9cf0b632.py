# TKET 2.18.5: Circuit.get_resources raises IndexError on [if], with a classical expression as a condition (map::at)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pytket.circuit import Bit, Circuit

circuit = Circuit()
q = circuit.add_q_register('q', 1)
flag = circuit.add_c_register('flag', 1)
circuit.add_bit(Bit('scratch_bits', 0))
circuit.add_c_predicate([False, True], [flag[0]], Bit('scratch_bits', 0))

try:
    compiled = circuit.copy()
    compiled.get_resources()
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'IndexError' and 'map::at' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DecomposeClassicalError', 'NonConstError', 'QASMParseError', 'QASMUnsupportedError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
