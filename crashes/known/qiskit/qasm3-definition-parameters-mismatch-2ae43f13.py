#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# roundtrip: the output differs from the input

import re
import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

import numpy as np
from qiskit import QuantumCircuit, QuantumRegister, qasm3
from qiskit.circuit import Barrier, BreakLoopOp, ContinueLoopOp, ControlFlowOp, Delay, ForLoopOp, Parameter, Qubit
from qiskit.circuit.library import PauliEvolutionGate
from qiskit.quantum_info import Operator, Pauli


def main():
    theta = Parameter('theta')
    qr = QuantumRegister(3, 'q')
    circuit = QuantumCircuit(qr)
    circuit.append(PauliEvolutionGate(Pauli('ZZI'), (theta) / 2), [0, 1, 2])
    qubits = list(circuit.qubits)
    bits = list(circuit.clbits)

    exported = circuit
    compiled = qasm3.dumps(exported)

    qasm_text = compiled
    print(qasm_text)

    try:
        initial, final = (
            declared_places(wires, exported.qubits, exported.qregs, True)
            for wires in placement(exported, 3)
        )
        final_bits = bits_by_position(exported, bits)
        final_bits = declared_places(final_bits, exported.clbits, exported.cregs, True)
        final_symbols = [symbol.name for symbol in exported.parameters]
        compiled = with_inputs_renamed(qasm3.loads(compiled), compiled, final_symbols)
        compiled.add_bits([Qubit() for _ in range(exported.num_qubits - compiled.num_qubits)])
        initial, final = ([compiled.qubits[place] for place in places] for places in (initial, final))
        final_bits = [None if place is None else compiled.clbits[place] for place in final_bits]
    except ImportError:  # no importer is installed
        faulty = ['OPENQASM 3.0;', 'include "stdgates.inc";', 'input float[64] theta;', 'gate rzz(p0) _gate_q_0, _gate_q_1 {', 'cx _gate_q_0, _gate_q_1;', 'rz(p0) _gate_q_1;', 'cx _gate_q_0, _gate_q_1;', '}', 'gate PauliEvolution(theta) _gate_q_0, _gate_q_1, _gate_q_2 {', 'rzz(theta) _gate_q_1, _gate_q_2;', '}', 'qubit[3] q;', 'PauliEvolution(theta/2) q[0], q[1], q[2];']
        statements = [line.strip() for line in qasm_text.splitlines()]
        sys.exit(1 if [line for line in statements if line and not line.startswith("//")] == faulty else 0)

    values = {'theta': -1.611636}
    circuit, compiled = bind(circuit, values), bind(compiled, values)
    expected = unitary(circuit, qubits)
    wires = list(dict.fromkeys([*initial, *final, *wires_of(compiled)]))
    actual = logical_part(unitary(compiled, wires), wires, initial, final)
    distance = distance_up_to_phase(expected, actual)
    print(f"distance: {distance:.3g}")
    sys.exit(1 if distance > 0.01 else 0)


WITH_BLOCKS = frozenset({'if_else', 'switch_case', 'for_loop', 'while_loop', 'box'})


def full_copy(circuit):
    """Qiskit's own copy shares the gates inside control flow with the original, so binding one could change both."""
    if WITH_BLOCKS.isdisjoint(circuit.count_ops()):
        return circuit.copy()
    result = circuit.copy_empty_like()
    for item in circuit.copy().data[:]:
        if item.is_control_flow() and isinstance(item.operation, ControlFlowOp):
            blocks = [full_copy(block) for block in item.operation.blocks]
            item = item.replace(operation=item.operation.replace_blocks(blocks))
        result._append(item)
    return result


def bind(circuit, values):
    known = {item: values[item.name] for item in circuit.parameters if item.name in values}
    return full_copy(circuit).assign_parameters(known)


def rounds(loop):
    values, variable, body = loop.params
    return [body if variable is None else bind(body, {variable.name: value}) for value in values]


def apply(matrix, axes, state):
    """Applies a gate whose most significant qubit is axes[0]."""
    count = len(axes)
    gate = np.asarray(matrix).reshape((2,) * (2 * count))
    return np.moveaxis(np.tensordot(gate, state, (list(range(count, 2 * count)), list(axes))), range(count), axes)


def unitary(circuit, wires):
    """The circuit's matrix, with wires[0] as the most significant qubit."""
    size = 2 ** len(wires)
    matrix = np.exp(1j * float(circuit.global_phase)) * np.eye(size).reshape((2,) * len(wires) + (size,))
    for item in circuit.data[:]:
        op = item.operation
        if isinstance(op, ControlFlowOp):
            block = op.blocks[0]
            pairs = [(inner, outer) for inner, outer in zip(block.qubits, item.qubits) if outer in wires]
            for body in rounds(op) if isinstance(op, ForLoopOp) else [block]:
                part = unitary(body, [inner for inner, _ in pairs])
                matrix = apply(part, [wires.index(outer) for _, outer in pairs], matrix)
        elif not isinstance(op, (Barrier, Delay)):
            matrix = apply(Operator(op).data, [wires.index(qubit) for qubit in reversed(item.qubits)], matrix)
    return matrix.reshape(size, size)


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


def bits_by_position(compiled, bits):
    clbits = iter(compiled.clbits)
    return [None if bit is None else next(clbits, None) for bit in bits]


def declared_places(wires, members, registers, loose_first):
    """Where an export declares each of `wires`: registers keep their order, with the other members before or after."""
    owned = [wire for register in registers for wire in register]
    loose = [wire for wire in members if wire not in owned]
    order = loose + owned if loose_first else owned + loose
    return [None if wire is None else order.index(wire) for wire in wires]


def with_symbols_renamed(circuit, names):
    spare = {item: Parameter(f'renaming {item.name}') for item in circuit.parameters if item.name in names}
    return circuit.assign_parameters(spare).assign_parameters({spare[item]: Parameter(names[item.name]) for item in spare})


def with_inputs_renamed(circuit, text, names):
    return with_symbols_renamed(circuit, dict(zip(re.findall('^input \\S+ (.+);', text, re.MULTILINE), names)))


def placement(compiled, width, *layouts):
    """The qubits on which each input qubit starts and ends, after compilations that reported these layouts."""
    starts = ends = list(range(width))
    for layout in layouts:
        if layout is not None:
            initial, final = (layout.initial_index_layout(), layout.final_index_layout())
            starts, ends = ([initial[index] for index in starts], [final[index] for index in ends])
    qubits = compiled.qubits
    return ([qubits[index] for index in starts], [qubits[index] for index in ends])


def wires_of(circuit):
    used = set()
    for item in circuit.data[:]:
        if item.is_standard_gate():
            used.update(item.qubits)
        elif isinstance(item.operation, ControlFlowOp):
            for block in item.operation.blocks:
                used.update((item.qubits[block.find_bit(qubit).index] for qubit in wires_of(block)))
        elif not isinstance(item.operation, (Barrier, Delay, BreakLoopOp, ContinueLoopOp)):
            used.update(item.qubits)
    return [qubit for qubit in circuit.qubits if qubit in used]


main()
