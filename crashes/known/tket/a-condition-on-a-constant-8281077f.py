# TKET 2.18.5: Building a circuit raises TypeError on [if] (__init__(): incompatible function arguments)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pytket.circuit import Bit, Circuit
from pytket.circuit.logic_exp import RegEq

try:
    circuit = Circuit()
    q = circuit.add_q_register('q', 1)
    c = circuit.add_c_register('c', 65)
    circuit.add_bit(Bit('scratch_bits', 0))
    circuit.add_clexpr_from_logicexp(RegEq(c, 18593111061599092736), [Bit('scratch_bits', 0)])
    qubits = q.to_list()
    bits = c.to_list()
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TypeError' and ': incompatible function arguments. The following argument types are supported:' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DecomposeClassicalError', 'NonConstError', 'QASMParseError', 'QASMUnsupportedError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
