# pytket-qiskit 0.79.0: qiskit-round-trip does not preserve [if {measure; x}], with a bit that is written and read
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import operator
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from pytket.circuit import Bit, BitRegister, Circuit, OpType
from pytket.extensions.qiskit import qiskit_to_tk, tk_to_qiskit

def main():
    circuit = Circuit()
    q = circuit.add_q_register('q', 1)
    c = circuit.add_c_register('c', 1)
    circuit.add_bit(Bit('scratch_bits', 0))
    circuit.add_c_range_predicate(0, 0, [c[0]], Bit('scratch_bits', 0))
    circuit.Measure(q[0], c[0], condition_bits=[Bit('scratch_bits', 0)], condition_value=1)
    circuit.X(q[0], condition_bits=[Bit('scratch_bits', 0)], condition_value=1)
    qubits = q.to_list()
    bits = c.to_list()

    compiled = circuit.copy()
    compiled = qiskit_to_tk(tk_to_qiskit(compiled))

    state = product_state('1')
    wires = list(dict.fromkeys([*qubits, *wires_of(compiled)]))
    expected = states_by_result(simulate(circuit, qubits, state), bits, list(qubits), qubits)
    actual = states_by_result(simulate(compiled, wires, on_wires(state, wires)), bits, wires, qubits)
    distance = difference_by_result(expected, actual)
    print(f"distance: {distance:.3g}")
    sys.exit(1 if distance > 0.01 else 0)

def product_state(letters):
    """One axis for each qubit; r and l are the eigenstates of Y."""
    states = {'0': [1, 0], '1': [0, 1], '+': [1, 1], '-': [1, -1], 'r': [1, 1j], 'l': [1, -1j]}
    state = np.ones((), dtype=complex)
    for letter in letters:
        state = np.multiply.outer(state, np.array(states[letter]))
    return state / np.linalg.norm(state)

def states_by_result(branches, result_bits, wires, own):
    """For each value of the bits, the unnormalised density matrix left on the qubits `own`, with the others in |0>."""
    order = [wires.index(wire) for wire in [*(wire for wire in wires if wire not in own), *own]]
    found = {}
    for values, state in branches:
        result = ''.join((str(int(values.get(bit, 0))) for bit in result_bits))
        vector = state.transpose(order).ravel()[:2 ** len(own)]
        found[result] = found.get(result, 0) + np.outer(vector, vector.conj())
    return found

def difference_by_result(expected, actual):
    """Prints each result's probability on both sides, and sums how far they differ."""
    total = 0.0
    for result in sorted({*expected, *actual}):
        before, after = (np.atleast_2d(side.get(result, 0)) for side in (expected, actual))
        gap = float(np.linalg.norm(before - after))
        chances = f'probability {np.trace(before).real:.4f} before, {np.trace(after).real:.4f} after'
        print(f"bits {result or '(none)'}: {chances}; difference {gap:.3g}")
        total += gap
    return total

def moved_wires(circuit):
    """For each wire that the implicit permutation moves, the output at which it ends."""
    return {wire: end for wire, end in circuit.implicit_qubit_permutation().items() if wire != end}

def permuted(circuit, axis_of, state):
    moved = moved_wires(circuit)
    return np.moveaxis(state, [axis_of[wire] for wire in moved], [axis_of[end] for end in moved.values()])

def serialised(op, args):
    """pytket shows an operation's truth table only in its serialised form."""
    alone = Circuit(0, len(args))
    return alone.add_gate(op, alone.bits).to_dict()['commands'][0]['op']['classical']

def wired_expression(term, wiring, args):
    if type(term).__name__ == 'ClBitVar':
        return [args[wiring.bit_posn[term.index]]]
    if type(term).__name__ == 'ClRegVar':
        return [args[at] for at in wiring.reg_posn[term.index]]
    if isinstance(term, int):
        return term
    return (term.op.name[3:], *(wired_expression(arg, wiring, args) for arg in term.args))

def logic_expression(term):
    if isinstance(term, (Bit, BitRegister)):
        return [term] if isinstance(term, Bit) else term.to_list()
    if isinstance(term, int):
        return term
    return (type(term).__name__[3:], *map(logic_expression, term.args))

def assignments(op, args):
    """A classical operation as pairs of the bits that it writes and their new value."""
    kind = op.type.name
    if kind == 'SetBits':
        return [([bit], int(value)) for bit, value in zip(args, op.values)]
    if kind == 'CopyBits':
        return [(args[len(args) // 2:], args[:len(args) // 2])]
    if kind == 'RangePredicate':
        return [(args[-1:], ('And', ('Geq', args[:-1], op.lower), ('Leq', args[:-1], op.upper)))]
    if kind == 'MultiBit':
        size = len(args) // serialised(op, args)['n']
        return [pair for at in range(0, len(args), size) for pair in assignments(op.basic_op, args[at:at + size])]
    if kind == 'ClExpr':
        return [([args[at] for at in op.expr.output_posn], wired_expression(op.expr.expr, op.expr, args))]
    if kind == 'ClassicalExpBox':
        return [(args[op.get_n_i():], logic_expression(op.get_exp()))]
    table = [int(value) for value in serialised(op, args)['values']]
    inputs = args[:-1] if kind == 'ExplicitPredicate' else args
    return [(args if kind == 'ClassicalTransform' else args[-1:], ('Table', inputs, *table))]

def contents(box):
    """What a box stands for. Its own circuit may lack the resets that it declares."""
    if box.type != OpType.StatePreparationBox or not box.with_initial_reset():
        return box.get_circuit()
    circuit = Circuit(box.n_qubits)
    for qubit in circuit.qubits:
        circuit.Reset(qubit)
    return circuit.add_circuit(box.get_circuit(), circuit.qubits)

OPERATORS = {'And': operator.and_, 'Or': operator.or_, 'Xor': operator.xor, 'Not': operator.invert, 'Eq': operator.eq, 'Neq': operator.ne, 'Lt': operator.lt, 'Gt': operator.gt, 'Leq': operator.le, 'Geq': operator.ge, 'Add': operator.add, 'Sub': operator.sub, 'Mul': operator.mul, 'Lsh': lambda value, shift: value << min(shift, 64), 'Rsh': operator.rshift, 'Zero': lambda: 0, 'One': lambda: -1, 'Table': lambda index, *table: table[index]}

def width_of(term):
    """A result is as wide as its widest operand. Constants have no width of their own."""
    if not isinstance(term, tuple):
        return 0 if isinstance(term, int) else len(term)
    return 1 if term[0] in ('Eq', 'Neq', 'Lt', 'Gt', 'Leq', 'Geq') else max(map(width_of, term[1:]), default=0)

def value_of(term, values):
    if not isinstance(term, tuple):
        return term if isinstance(term, int) else sum((values[bit] << place for place, bit in enumerate(term)))
    result = OPERATORS[term[0]](*(value_of(operand, values) for operand in term[1:]))
    return result % (1 << (width_of(term) or 64))

def apply(matrix, axes, state):
    """Applies a gate whose most significant qubit is axes[0]."""
    count = len(axes)
    gate = np.asarray(matrix).reshape((2,) * (2 * count))
    return np.moveaxis(np.tensordot(gate, state, (list(range(count, 2 * count)), list(axes))), range(count), axes)

def outcomes(axis, state, reset=False):
    """Each possible result of measuring one qubit, with the unnormalised state that it leaves."""
    results = []
    for outcome in (0, 1):
        projector = np.zeros((2, 2))
        projector[0 if reset else outcome, outcome] = 1
        part = apply(projector, [axis], state)
        if np.linalg.norm(part) > 1e-05:
            results.append((outcome, part))
    return results

def run_op(op, args, place, record, state):
    values = {bit: record.get(place[bit], 0) for bit in args if isinstance(bit, Bit)}
    if op.type == OpType.Conditional:
        holds = value_of(args[:op.width], values) == op.value
        return run_op(op.op, args[op.width:], place, record, state) if holds else [(record, state)]
    if op.type == OpType.Barrier:
        return [(record, state)]
    if op.type == OpType.Measure:
        return [({**record, place[args[1]]: outcome}, part) for outcome, part in outcomes(place[args[0]], state)]
    if op.type == OpType.Reset:
        return [(record, part) for _, part in outcomes(place[args[0]], state, reset=True)]
    if op.type in (OpType.CircBox, OpType.CustomGate, OpType.StatePreparationBox):
        inner = contents(op)
        return run_circuit(inner, {unit: place[arg] for unit, arg in zip(inner.qubits + inner.bits, args)}, record, state)
    if not values:
        return [(record, apply(op.get_unitary(), [place[qubit] for qubit in args], state))]
    for targets, expression in assignments(op, args):
        result = value_of(expression, values)
        values.update({bit: result >> position & 1 for position, bit in enumerate(targets)})
    return [({**record, **{place[bit]: value for bit, value in values.items()}}, state)]

def run_circuit(circuit, place, record, state):
    """`place` gives each qubit's axis in the state, and each bit's key in the record."""
    branches = [(record, state * np.exp(1j * np.pi * float(circuit.phase)))]
    for command in circuit.get_commands():
        branches = [after for branch in branches for after in run_op(command.op, command.args, place, *branch)]
    return [(record, permuted(circuit, place, state)) for record, state in branches]

def simulate(circuit, wires, state):
    place = {**{wire: axis for axis, wire in enumerate(wires)}, **{bit: bit for bit in circuit.bits}}
    return run_circuit(circuit, place, {}, state)

def on_wires(state, wires):
    """The state on the first wires, and |0> on the rest."""
    for _ in wires[state.ndim:]:
        state = np.multiply.outer(state, [1, 0])
    return state

def wires_of(circuit):
    used = set(moved_wires(circuit))
    for command in circuit.get_commands():
        if command.op.type != OpType.Barrier:
            used.update(command.qubits)
    return sorted(used)

main()
