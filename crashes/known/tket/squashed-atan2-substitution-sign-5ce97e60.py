#!/usr/bin/env python3
# Seen with TKET 2.18.5.
# global-phase: the output has an extra global phase of 1π

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

import numpy as np
import sympy
from pytket.circuit import CircBox, Circuit, Conditional
from pytket.passes import CliffordSimp
from sympy import Symbol


def main():
    symbol1 = sympy.Symbol('v[0]')
    circuit = Circuit()
    q = circuit.add_q_register('q', 2)
    circuit.ESWAP(-symbol1, q[0], q[1])
    circuit.H(q[1])

    compiled = circuit.copy()
    CliffordSimp().apply(compiled)

    values = {'v[0]': 6.283185307179586}
    circuit, compiled = bind(circuit, values), bind(compiled, values)
    expected = circuit.get_unitary()
    actual = compiled.get_unitary()
    print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
    distance = np.linalg.norm(actual - expected, 2)  # global phase included
    print(f"distance: {distance:.3g}")
    sys.exit(1 if distance > 0.01 else 0)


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


main()
