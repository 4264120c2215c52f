# TKET 2.18.5: a condition on an expression raises TypeError on e=reg_lt (add_c_range_predicate(): incompatible function arguments)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import operator
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from pytket.circuit import Bit, BitRegister, Circuit, OpType, reg_lt

def main():
    try:
        c = Circuit()
        a, b, r = [c.add_c_register(name, 3) for name in 'abr']
        c.add_c_setreg(0, a).add_c_setreg(0, b).add_c_setreg(0, r)
        c.add_c_setreg(7, r, condition=reg_lt(a & a, 0))
        actual = sum((simulate(c, [], np.ones(()))[0][0][bit] << at for at, bit in enumerate(r.to_list())))
    except Exception as error:
        traceback.print_exc()
        if type(error).__name__ == 'TypeError' and ': incompatible function arguments. The following argument types are supported:' in str(error):
            sys.exit(1)
        refused_cleanly = any(cls.__name__ in ['DecomposeClassicalError', 'NonConstError', 'QASMParseError', 'QASMUnsupportedError'] for cls in type(error).__mro__)
        sys.exit(0 if refused_cleanly else 2)
    print("no error")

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

main()
