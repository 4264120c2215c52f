# pytket-qiskit 0.79.0: qiskit-round-trip raises RuntimeError on [controlled subcircuit] (Bad operation type: CircBox)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pytket.circuit import CircBox, Circuit, QControlBox
from pytket.extensions.qiskit import qiskit_to_tk, tk_to_qiskit

inner1 = Circuit(3, name='g1')
box1 = CircBox(inner1)
circuit = Circuit()
q = circuit.add_q_register('q', 4)
circuit.add_gate(QControlBox(box1, 1), [q[1], q[3], q[0], q[2]])

try:
    compiled = circuit.copy()
    compiled = qiskit_to_tk(tk_to_qiskit(compiled))
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'RuntimeError' and 'Bad operation type' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DecomposeClassicalError', 'NonConstError', 'QASMParseError', 'QASMUnsupportedError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
