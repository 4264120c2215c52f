#!/usr/bin/env python3
# Seen with TKET 2.18.5.
# global-phase: the output has an extra global phase of -1π

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

import numpy as np
import sympy
from pytket.circuit import CircBox, Circuit, Conditional, OpType
from pytket.circuit_library import TK1_to_TK1
from pytket.passes import AutoRebase, SquashCustom
from sympy import Symbol


def main():
    phi = sympy.Symbol('phi')
    alpha = sympy.Symbol('alpha')
    circuit = Circuit()
    q = circuit.add_q_register('q', 2)
    circuit.PhasedISWAP(phi + alpha, 0.5, q[1], q[0])
    circuit.PhasedISWAP(phi + alpha, 1, q[1], q[0])

    compiled = circuit.copy()
    AutoRebase({OpType.ISWAPMax, OpType.TK1}).apply(compiled)
    entanglers = compiled.n_2qb_gates()
    SquashCustom({OpType.TK1}, TK1_to_TK1).apply(compiled)

    values = {'alpha': -1.164449, 'phi': -1.740112}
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
