# TKET 2.18.5: Circuit.symbol_substitution raises RuntimeError on [if {barrier}] (symbol_substitution corrupted an operation that has no symbols)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from pytket.circuit import CircBox, Circuit, Conditional
from sympy import Symbol

def op_classes(circuit):
    classes = set()
    for command in circuit.get_commands():
        op = command.op
        while isinstance(op, Conditional):
            op = op.op
        classes |= op_classes(op.get_circuit()) if isinstance(op, CircBox) else {type(op)}
    return classes

def bind(circuit, values):
    """The values are in radians, and TKET's symbols in half-turns."""
    bound = circuit.copy()
    bound.symbol_substitution({Symbol(name): value / np.pi for name, value in values.items()})
    if circuit.n_bits and (not op_classes(bound) <= op_classes(circuit)):
        raise RuntimeError('symbol_substitution corrupted an operation that has no symbols')
    return bound

try:
    circuit = Circuit()
    q = circuit.add_q_register('q', 1)
    c = circuit.add_c_register('c', 1)
    circuit.add_conditional_barrier([q[0]], condition_bits=[c[0]], value=1)
    qubits = q.to_list()
    bits = c.to_list()
    bind(circuit, {'theta0': -2.423577})
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'RuntimeError' and 'symbol_substitution corrupted an operation that has no symbols' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DecomposeClassicalError', 'NonConstError', 'QASMParseError', 'QASMUnsupportedError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
