# pytket-qiskit 0.79.0: qiskit-round-trip raises KeyError on [if {measure; x}], with a bit that is written and read ('c')
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pytket.circuit import Bit, Circuit
from pytket.extensions.qiskit import qiskit_to_tk, tk_to_qiskit

circuit = Circuit()
q = circuit.add_q_register('q', 1)
c = circuit.add_c_register('c', 1)
circuit.add_bit(Bit('scratch_bits', 0))
circuit.add_c_copybits([c[0]], [Bit('scratch_bits', 0)])
circuit.Measure(q[0], c[0], condition_bits=[Bit('scratch_bits', 0)], condition_value=1)
circuit.X(q[0], condition_bits=[Bit('scratch_bits', 0)], condition_value=1)

try:
    compiled = circuit.copy()
    compiled = qiskit_to_tk(tk_to_qiskit(compiled))
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'KeyError':
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DecomposeClassicalError', 'NonConstError', 'QASMParseError', 'QASMUnsupportedError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
