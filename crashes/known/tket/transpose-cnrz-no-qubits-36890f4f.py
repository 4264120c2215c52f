# TKET 2.18.5: Circuit.transpose raises MemoryError on [crz] (std::bad_alloc)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pytket.circuit import Circuit, OpType

def malformed(circuit):
    try:
        count = len(circuit.get_commands())
    except (RuntimeError, IndexError, ValueError) as error:
        return [f'the commands cannot be listed: {error}']
    return [f'commands are missing: {count} of {circuit.n_gates} are listed'] if count != circuit.n_gates else []

def not_transposed(transposed, original):
    error = abs(transposed.get_unitary() - original.get_unitary().T).max()
    return [f'the matrix is not the transpose: entries differ by {error:.3g}'] if error > 1e-06 else []

circuit = Circuit()
q = circuit.add_q_register('q', 2)
circuit.add_gate(OpType.CnRz, [0], [q[0], q[1]])

try:
    compiled = circuit.copy()
    original = compiled
    transposed = original.transpose()
    compiled = transposed.transpose()
    malformed(compiled) or not_transposed(transposed, original)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'MemoryError' and 'std::bad_alloc' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DecomposeClassicalError', 'NonConstError', 'QASMParseError', 'QASMUnsupportedError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
