# pytket-qiskit 0.79.0: qiskit-round-trip raises QiskitError on [subcircuit {subcircuit}] (One or more instructions cannot be converted to a gate)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import sympy
from pytket.circuit import CircBox, Circuit, CustomGate, CustomGateDef
from pytket.extensions.qiskit import qiskit_to_tk, tk_to_qiskit

alpha = sympy.Symbol('alpha')
inner2 = Circuit(3, name='g')
box1 = CircBox(inner2)
inner1 = Circuit(4)
inner1.add_gate(box1, [2, 1, 0])
gate1 = CustomGateDef.define('g2', inner1, [alpha])
circuit = Circuit()
q = circuit.add_q_register('q', 4)
circuit.add_gate(CustomGate(gate1, [0]), [q[0], q[1], q[2], q[3]])

try:
    compiled = circuit.copy()
    compiled = qiskit_to_tk(tk_to_qiskit(compiled))
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'QiskitError' and 'One or more instructions cannot be converted to a gate.' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DecomposeClassicalError', 'NonConstError', 'QASMParseError', 'QASMUnsupportedError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
