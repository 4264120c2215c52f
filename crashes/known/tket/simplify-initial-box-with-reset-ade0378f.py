# TKET 2.18.5: SimplifyInitial raises RuntimeError on [subcircuit {reset}], with create_all_qubits=True (Error trying to simulate circuit Reset q[2];)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pytket.circuit import CircBox, Circuit, Qubit
from pytket.passes import SimplifyInitial

inner1 = Circuit(3, 2, name='sub')
inner1.Reset(Qubit(2))
box1 = CircBox(inner1)
circuit = Circuit()
q = circuit.add_q_register('q', 3)
c = circuit.add_c_register('c', 2)
circuit.add_gate(box1, [q[2], q[0], q[1], c[0], c[1]])

try:
    compiled = circuit.copy()
    SimplifyInitial(create_all_qubits=True).apply(compiled)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'RuntimeError' and 'Error trying to simulate circuit' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DecomposeClassicalError', 'NonConstError', 'QASMParseError', 'QASMUnsupportedError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
