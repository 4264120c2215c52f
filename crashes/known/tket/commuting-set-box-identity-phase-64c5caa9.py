#!/usr/bin/env python3
# Seen with TKET 2.18.5.
# global-phase: the output has an extra global phase of -0.823π

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

import numpy as np
from pytket.circuit import Circuit, OpType, Pauli, PauliExpCommutingSetBox, Unitary2qBox


def main():
    circuit = Circuit()
    q = circuit.add_q_register('q', 2)
    circuit.add_gate(PauliExpCommutingSetBox([([Pauli.Z, Pauli.X], -2), ([Pauli.I, Pauli.I], -1.646), ([Pauli.Z, Pauli.I], -2)]), [q[1], q[0]])
    qubits = q.to_list()
    bits = []

    compiled, initial, final_bits = circuit, qubits, bits

    # The same, by each operation's defining matrix.
    circuit = Circuit()
    q = circuit.add_q_register('q', 2)
    circuit.add_gate(Unitary2qBox(np.array([[-0.8493404002633165+0.5278455119450667j, 0.0, 0.0, 0.0], [0.0, -0.8493404002633163+0.5278455119450666j, 0.0, 0.0], [0.0, 0.0, -0.8493404002633165+0.5278455119450665j, 0.0], [0.0, 0.0, 0.0, -0.8493404002633165+0.5278455119450665j]])), [q[1], q[0]])
    qubits = q.to_list()
    bits = []

    expected = unitary(circuit, qubits)
    actual = unitary(compiled, initial)
    print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
    distance = np.linalg.norm(actual - expected, 2)  # global phase included
    print(f"distance: {distance:.3g}")
    sys.exit(1 if distance > 0.01 else 0)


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


main()
