# TKET 2.18.5: Circuit.symbol_substitution changes the meaning of [open-controlled global phase]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from pytket.circuit import CircBox, Circuit, Conditional, Op, OpType, QControlBox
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

circuit = Circuit()
q = circuit.add_q_register('q', 1)
circuit.add_gate(QControlBox(Op.create(OpType.Phase, [0.5]), 1, [False]), [q[0]])
qubits = q.to_list()
bits = []

compiled, initial, final_bits = circuit, qubits, bits

# The same, with numbers for its symbols.
circuit = Circuit()
q = circuit.add_q_register('q', 1)
circuit.add_gate(QControlBox(Op.create(OpType.Phase, [0.5]), 1, [False]), [q[0]])

values = {'beta': 3.041542}
compiled = bind(compiled, values)
expected, actual = circuit.get_unitary(), compiled.get_unitary()
actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
