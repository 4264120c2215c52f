# TKET 2.18.5: circuit_to_qasm_str raises AssertionError on [if {if {x}}]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pytket.circuit import Bit, CircBox, Circuit, Qubit
from pytket.qasm import circuit_to_qasm_str

inner1 = Circuit(1, 1)
inner1.X(Qubit(0), condition_bits=[Bit(0)], condition_value=1)
circuit = Circuit()
q = circuit.add_q_register('q', 1)
c = circuit.add_c_register('c', 1)
circuit.add_gate(CircBox(inner1), [q[0], c[0]], condition_bits=[c[0]], condition_value=1)

try:
    compiled = circuit.copy()
    compiled = circuit_to_qasm_str(compiled, header='hqslib1')
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'AssertionError':
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DecomposeClassicalError', 'NonConstError', 'QASMParseError', 'QASMUnsupportedError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
