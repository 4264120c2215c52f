# TKET 2.18.5: CircBox raises RuntimeError on an empty circuit (Unable to flatten registers: Incompatible registers: anc0 and q)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pytket.circuit import CircBox, Circuit

def flattened(circuit):
    """A copy on the default registers."""
    copy = circuit.copy()
    copy.flatten_registers()
    return copy

def blank_like(circuit):
    """An empty circuit on the same qubits and bits."""
    blank = Circuit()
    for qubit in circuit.qubits:
        blank.add_qubit(qubit)
    for bit in circuit.bits:
        blank.add_bit(bit)
    return blank

circuit = Circuit()
anc0 = circuit.add_q_register('anc0', 1)
q = circuit.add_c_register('q', 1)

try:
    compiled = circuit.copy()
    box = CircBox(flattened(compiled))
    compiled = blank_like(compiled).add_gate(box, compiled.qubits + compiled.bits)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'RuntimeError' and 'Unable to flatten registers' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DecomposeClassicalError', 'NonConstError', 'QASMParseError', 'QASMUnsupportedError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
