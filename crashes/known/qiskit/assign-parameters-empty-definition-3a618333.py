#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# global-phase: the output has an extra global phase of 0.05132π

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

import numpy as np
from qiskit import QuantumCircuit, QuantumRegister
from qiskit.circuit import Barrier, ControlFlowOp, Delay, ForLoopOp, Parameter
from qiskit.quantum_info import Operator


def main():
    theta = Parameter('phi')
    def subcircuit(angle0):
        block = QuantumCircuit(2, name='sub0')
        block.global_phase += angle0
        return block
    qr = QuantumRegister(2, 'q')
    circuit = QuantumCircuit(qr)
    circuit.append(subcircuit(theta).to_gate(), [0, 1])
    qubits = list(circuit.qubits)
    bits = list(circuit.clbits)

    compiled, initial, final_bits = circuit, qubits, bits

    # The same, with numbers for its symbols.
    def subcircuit(angle0):
        block = QuantumCircuit(2, name='sub0')
        block.global_phase += angle0
        return block
    qr = QuantumRegister(2, 'q')
    circuit = QuantumCircuit(qr)
    circuit.append(subcircuit(0.161225).to_gate(), [0, 1])
    qubits = list(circuit.qubits)
    bits = list(circuit.clbits)

    bind(compiled, {'phi': -12.566370614359172})  # should leave no trace
    values = {'phi': 0.161225}
    compiled = bind(compiled, values)
    expected = unitary(circuit, qubits)
    actual = unitary(compiled, initial)
    print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
    distance = np.linalg.norm(actual - expected, 2)  # global phase included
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


main()
