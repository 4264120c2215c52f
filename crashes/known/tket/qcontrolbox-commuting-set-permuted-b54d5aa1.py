#!/usr/bin/env python3
# Seen with TKET 2.18.5.
# miscompile: the output differs from the input

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

import numpy as np
from pytket.circuit import CircBox, Circuit, OpType, Pauli, PauliExpCommutingSetBox, QControlBox
from pytket.passes import DecomposeBoxes


def main():
    circuit = Circuit()
    q = circuit.add_q_register('q', 4)
    circuit.add_gate(PauliExpCommutingSetBox([([Pauli.Z, Pauli.Z, Pauli.I, Pauli.I], -2.5699999999999994), ([Pauli.I, Pauli.Z, Pauli.Z, Pauli.I], -2), ([Pauli.Z, Pauli.Z, Pauli.Z, Pauli.Z], 4), ([Pauli.Z, Pauli.I, Pauli.I, Pauli.Z], 2), ([Pauli.Z, Pauli.Z, Pauli.Z, Pauli.Z], 0), ([Pauli.Z, Pauli.Z, Pauli.Z, Pauli.Z], 0)]), [q[3], q[0], q[2], q[1]])
    qubits = q.to_list()

    compiled = circuit.copy()
    box = QControlBox(CircBox(flattened(compiled)), 1, [True])
    controlled = blank_like(compiled)
    controls = controlled.add_q_register('controls1', 1).to_list()
    controlled.X(controls[0])
    controlled.add_gate(box, controls + compiled.qubits)
    controlled.X(controls[-1])
    controlled.add_gate(box, controls + compiled.qubits)
    controlled.X(controls[-1])
    controlled.X(controls[0])
    compiled = controlled
    DecomposeBoxes().apply(compiled)

    expected = unitary(circuit, qubits)
    wires = list(dict.fromkeys([*qubits, *wires_of(compiled)]))
    actual = logical_part(unitary(compiled, wires), wires, qubits, qubits)
    distance = distance_up_to_phase(expected, actual)
    print(f"distance: {distance:.3g}")
    sys.exit(1 if distance > 0.01 else 0)


def blank_like(circuit):
    """An empty circuit on the same qubits and bits."""
    blank = Circuit()
    for qubit in circuit.qubits:
        blank.add_qubit(qubit)
    for bit in circuit.bits:
        blank.add_bit(bit)
    return blank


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


def logical_part(matrix, wires, initial, final):
    """The matrix from the input's qubits where they start to where they end; other wires start and end in |0>."""
    count, spare = (len(wires), len(wires) - len(initial))
    rows, columns = ([wires.index(w) for w in [*(w for w in wires if w not in own), *own]] for own in (final, initial))
    tensor = matrix.reshape([2] * (2 * count)).transpose(rows + [count + column for column in columns])
    size = 2 ** (count - spare)
    return tensor.reshape(2 ** count, 2 ** count)[:size, :size]


def distance_up_to_phase(expected, actual):
    phase = np.exp(1j * np.angle(np.vdot(expected, actual)))
    return float(np.linalg.norm(actual - phase * expected, 2))


def flattened(circuit):
    """A copy on the default registers."""
    copy = circuit.copy()
    copy.flatten_registers()
    return copy


def wires_of(circuit):
    used = set(moved_wires(circuit))
    for command in circuit.get_commands():
        if command.op.type != OpType.Barrier:
            used.update(command.qubits)
    return sorted(used)


main()
