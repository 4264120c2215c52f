#!/usr/bin/env python3
# Seen with TKET 2.18.5.
# miscompile: the output differs from the input

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

import numpy as np
from pytket.circuit import CircBox, Circuit, Conditional, Op, OpType, QControlBox
from sympy import Symbol


def main():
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
    qubits = q.to_list()
    bits = []

    values = {'beta': 3.041542}
    compiled = bind(compiled, values)
    expected = unitary(circuit, qubits)
    actual = unitary(compiled, initial)
    print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
    distance = distance_up_to_phase(expected, actual)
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


def moved_wires(circuit):
    """For each wire that the implicit permutation moves, the output at which it ends."""
    return {wire: end for wire, end in circuit.implicit_qubit_permutation().items() if wire != end}


def permuted(circuit, axis_of, state):
    moved = moved_wires(circuit)
    return np.moveaxis(state, [axis_of[wire] for wire in moved], [axis_of[end] for end in moved.values()])


def unitary(circuit, wires):
    axis_of = {wire: axis for axis, wire in enumerate(wires)}
    narrow = Circuit(len(wires), circuit.n_bits).add_phase(circuit.phase)
    renamed = {**dict(zip(wires, narrow.qubits)), **dict(zip(circuit.bits, narrow.bits))}
    for command in circuit.get_commands():
        if command.op.type != OpType.Barrier:
            narrow.add_gate(command.op, [renamed[unit] for unit in command.args])
    columns = narrow.get_unitary().reshape((2,) * len(wires) + (-1,))
    return permuted(circuit, axis_of, columns).reshape(2 ** len(wires), -1)


def distance_up_to_phase(expected, actual):
    phase = np.exp(1j * np.angle(np.vdot(expected, actual)))
    return float(np.linalg.norm(actual - phase * expected, 2))


main()
