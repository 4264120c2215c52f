# TKET 2.18.5: RemoveRedundancies raises IndexError on [measure; if {measure}], with a bit that is written twice and a bit that is written and read (port ids must be less than n_qubits)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pytket.circuit import Circuit
from pytket.passes import RemoveRedundancies

circuit = Circuit()
q = circuit.add_q_register('q', 1)
c = circuit.add_c_register('c', 1)
circuit.Measure(q[0], c[0])
circuit.Measure(q[0], c[0], condition_bits=[c[0]], condition_value=1)

try:
    compiled = circuit.copy()
    RemoveRedundancies().apply(compiled)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'IndexError' and 'port ids must be less than n_qubits' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DecomposeClassicalError', 'NonConstError', 'QASMParseError', 'QASMUnsupportedError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
