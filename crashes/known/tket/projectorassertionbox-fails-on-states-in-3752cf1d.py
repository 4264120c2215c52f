# TKET 2.18.5: ProjectorAssertionBox gives a wrong value for n=2, rank=2
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import operator
from collections.abc import Mapping
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from pytket.circuit import Bit, BitRegister, Circuit, OpType, ProjectorAssertionBox
from pytket.passes import DecomposeBoxes

def main():
    expected = [np.linalg.norm(sum(map(pure, some_unitary(4, 0)[:2])) @ some_state(4, 0)) ** 2, sum(map(pure, some_unitary(4, 0)[:2]))]
    box = ProjectorAssertionBox(sum(map(pure, some_unitary(4, 0)[:2])))
    c = Circuit(3).add_assertion(box, list(range(2)), 2)
    DecomposeBoxes().apply(c)
    start = np.kron(some_state(4, 0), [1, 0]).reshape([2] * 3)
    passed = [state for record, state in simulate(c, c.qubits, start) if all((bool(record.get(bit)) == ('_ONE_' in bit.reg_name) for bit in c.bits))]
    actual = [sum((np.linalg.norm(state) ** 2 for state in passed)), box.get_matrix()]

    print("expected:", expected, "actual:", actual, sep="\n")
    sys.exit(0 if agree(actual, expected, 1e-06) else 1)

def pure(state):
    return np.outer(state, np.conj(state))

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

def agree(actual, expected, tolerance, phase=True):
    if isinstance(expected, Mapping):
        if not isinstance(actual, Mapping) or set(actual) != set(expected):
            return False
        actual, expected = ([actual[key] for key in expected], list(expected.values()))
    if isinstance(expected, (list, tuple)):
        is_as_long = isinstance(actual, (list, tuple, np.ndarray)) and len(actual) == len(expected)
        return is_as_long and all((agree(one, expected[at], tolerance, phase) for at, one in enumerate(actual)))
    if np.asarray(expected).dtype.kind not in 'fc' or np.asarray(actual).dtype.kind not in 'biufc':
        return np.array_equal(actual, expected)
    if np.shape(actual) != np.shape(expected):
        return False
    turn = 1 if phase else np.exp(1j * np.angle(np.vdot(actual, expected)))
    return np.allclose(turn * np.asarray(actual), expected, 0, tolerance * np.max(np.abs(expected), initial=1))

def some_matrix(rows, columns, seed):
    parts = np.random.RandomState(seed).normal(size=(2, rows, columns))
    return parts[0] + 1j * parts[1]

def some_unitary(size, seed):
    return np.linalg.qr(some_matrix(size, size, seed))[0]

def some_state(size, seed):
    return some_unitary(size, seed)[:, 0].copy()

main()
