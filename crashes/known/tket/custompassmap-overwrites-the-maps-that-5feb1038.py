# TKET 2.18.5: CustomPassMap changes the meaning of [x], after DefaultMappingPass
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from pytket.architecture import Architecture
from pytket.circuit import Circuit, OpType
from pytket.passes import CustomPassMap, DefaultMappingPass
from pytket.predicates import CompilationUnit

def main():
    circuit = Circuit()
    q = circuit.add_q_register('q', 1)
    circuit.X(q[0])
    qubits = q.to_list()

    architecture = Architecture([(0, 1)])
    compiled = circuit.copy()
    unit1 = CompilationUnit(compiled)
    DefaultMappingPass(architecture).apply(unit1)
    compiled = unit1.circuit
    CustomPassMap(with_rotated_qubits).apply(unit1)
    compiled = unit1.circuit
    initial = followed(qubits, unit1.initial_map)
    final = followed(qubits, unit1.final_map)

    expected = unitary(circuit, qubits)
    wires = list(dict.fromkeys([*initial, *final, *wires_of(compiled)]))
    actual = logical_part(unitary(compiled, wires), wires, initial, final)
    print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
    distance = distance_up_to_phase(expected, actual)
    print(f"distance: {distance:.3g}")
    sys.exit(1 if distance > 0.01 else 0)

def followed(units, *maps):
    """Where qubits or bits are after each renaming in turn. One that was removed as idle gets a name of its own."""
    for renaming in maps:
        units = [renaming.get(unit, type(unit)('removed', index)) if unit is not None else None for index, unit in enumerate(units)]
    return list(units)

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

def with_rotated_qubits(circuit):
    """For `CustomPassMap`: a copy in which each qubit has the next one's name, with its initial and final maps."""
    copy, names = (circuit.copy(), dict(zip(circuit.qubits, circuit.qubits[1:] + circuit.qubits[:1])))
    copy.rename_units(names)
    names.update(zip(circuit.bits, circuit.bits))
    return (copy, (names, names))

def wires_of(circuit):
    used = set(moved_wires(circuit))
    for command in circuit.get_commands():
        if command.op.type != OpType.Barrier:
            used.update(command.qubits)
    return sorted(used)

main()
