# Qiskit 2.6.3: QuantumCircuit.assign_parameters changes the meaning of [for loop {symbolic r; symbolic rz}; symbolic rz], with rebinding=exchange
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from qiskit import QuantumCircuit
from qiskit.circuit import Barrier, BreakLoopOp, ContinueLoopOp, ControlFlowOp, Delay, ForLoopOp, Parameter
from qiskit.quantum_info import Operator

def main():
    theta = Parameter('phi')
    theta2 = Parameter('theta')
    circuit = QuantumCircuit(1)
    with circuit.for_loop(range(1)):
        circuit.r(0.0, theta, 0)
        circuit.rz(theta2, 0)
    circuit.rz(theta2, 0)
    qubits = list(circuit.qubits)

    compiled = circuit.assign_parameters(circuit.parameters[::-1]).assign_parameters(circuit.parameters[::-1])
    initial, final = placement(compiled, 1)

    values = {'phi': 1.650878, 'theta': -2.907873}
    circuit, compiled = bind(circuit, values), bind(compiled, values)
    expected = unitary(circuit, qubits)
    wires = list(dict.fromkeys([*initial, *final, *wires_of(compiled)]))
    actual = logical_part(unitary(compiled, wires), wires, initial, final)
    print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
    distance = distance_up_to_phase(expected, actual)
    print(f"distance: {distance:.3g}")
    sys.exit(1 if distance > 0.01 else 0)

def placement(compiled, width, *layouts):
    """The qubits on which each input qubit starts and ends, after compilations that reported these layouts."""
    starts = ends = list(range(width))
    for layout in layouts:
        if layout is not None:
            initial = layout.initial_index_layout()
            final = initial if layout.final_layout is None else layout.final_index_layout()
            starts = [initial[index] for index in starts if index < len(initial)]
            ends = [final[index] for index in ends if index < len(final)]
    qubits, count = (compiled.qubits, compiled.num_qubits)
    return ([qubits[index] for index in starts if index < count], [qubits[index] for index in ends if index < count])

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
