#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# distribution: the counts differ from the exact distribution in 166 fresh shots: total variation 1, Hellinger dista…

import operator
import sys
import traceback
from collections import Counter

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

import numpy as np
from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister
from qiskit.circuit import Barrier, BreakLoopOp, CASE_DEFAULT, Clbit, ContinueLoopOp, ControlFlowOp, Delay, ForLoopOp, Gate, IfElseOp, Instruction, Measure, Reset, Store, SwitchCaseOp, WhileLoopOp
from qiskit.circuit.classical import expr, types
from qiskit.quantum_info import Operator


def main():
    qr = QuantumRegister(1, 'q')
    cr = ClassicalRegister(2, 'c')
    circuit = QuantumCircuit(qr, cr)
    with circuit.if_test(expr.cast(cr, types.Bool())):
        circuit.x(0)
    qubits = list(circuit.qubits)
    bits = list(circuit.clbits)

    compiled = circuit
    simulated = compiled
    wires = list(dict.fromkeys([*qubits, *wires_of(simulated)]))
    sample = lambda *arguments: aer_counts(*arguments, method='statevector')
    measured = qubits, bits

    exact = outcome_chances(simulate(simulated, wires, product_state("0" * len(wires))), wires, *measured)  # by the SDK's own gate matrices
    expected = lambda seed: exact
    actual = lambda seed: shares(sample(simulated, *measured, 332, seed))
    sys.exit(1 if counts_differ(actual, expected, 332, tolerance=0.001) else 0)


def outcome_chances(branches, wires, qubits, bits):
    """The probability of each value of the bits, followed by the qubits measured at the end."""
    chances = {}
    for values, state in branches:
        record = ''.join((str(int(values.get(bit, 0))) for bit in bits))
        for digits in np.argwhere(abs(state) > 1e-09):
            outcome = record + ''.join((str(digits[wires.index(qubit)]) for qubit in qubits))
            chances[outcome] = chances.get(outcome, 0) + abs(state[tuple(digits)]) ** 2
    return chances


def aer_runs(circuit, known):
    return len(circuit.data) <= 300 and all((item.name in known and all((aer_runs(block, known) for block in getattr(item.operation, 'blocks', ()))) for item in circuit.data))


def aer_result(circuit, shots, seed, options):
    from qiskit_aer import AerError, AerSimulator
    simulator = AerSimulator(max_parallel_threads=1, **options)
    if not aer_runs(circuit, [*simulator.configuration().basis_gates, 'measure', 'barrier', 'store']):
        return None
    try:
        result = simulator.run(circuit, shots=shots, seed_simulator=seed).result()
    except AerError as error:
        if 'does not support' in str(error):
            return None
        raise
    if not result.success:
        raise RuntimeError(result.results[0].status if result.results else result.status)
    return result.data()


def aer_counts(circuit, qubits, bits, shots, seed, **options):
    from qiskit import ClassicalRegister
    measured, ends = (circuit.copy(), ClassicalRegister(len(qubits), 'at_the_end'))
    measured.add_register(ends)
    measured.measure(qubits, ends)
    result = aer_result(measured, shots, seed, options)
    if result is None:
        return None
    places = [measured.find_bit(bit).index for bit in [*bits, *ends]]
    counts = Counter()
    for key, count in result['counts'].items():
        counts[''.join((str(int(key, 16) >> place & 1) for place in places))] += count
    return dict(counts)


CLASSICAL_OPERATORS = {'BIT_NOT': operator.invert, 'LOGIC_NOT': operator.not_, 'BIT_AND': operator.and_, 'LOGIC_AND': operator.and_, 'BIT_OR': operator.or_, 'LOGIC_OR': operator.or_, 'BIT_XOR': operator.xor, 'EQUAL': operator.eq, 'NOT_EQUAL': operator.ne, 'LESS': operator.lt, 'LESS_EQUAL': operator.le, 'GREATER': operator.gt, 'GREATER_EQUAL': operator.ge, 'SHIFT_LEFT': operator.lshift, 'SHIFT_RIGHT': operator.rshift, 'ADD': operator.add, 'SUB': operator.sub, 'MUL': operator.mul}


def cells(location, places):
    """The keys under which the bits of a clbit, register or variable are kept."""
    if isinstance(location, expr.Index):
        return [cells(location.target, places)[location.index.value]]
    if isinstance(location.var, (Clbit, ClassicalRegister)):
        return [places[bit] for bit in ([location.var] if isinstance(location.var, Clbit) else location.var)]
    return [(location, k) for k in range(getattr(location.type, 'width', 1))]


def evaluate(node, places, values):
    if isinstance(node, expr.Var):
        return sum((values.get(key, 0) << k for k, key in enumerate(cells(node, places))))
    if isinstance(node, expr.Value):
        return int(node.value)
    if isinstance(node, expr.Index):
        return evaluate(node.target, places, values) >> evaluate(node.index, places, values) & 1
    children = [node.left, node.right] if isinstance(node, expr.Binary) else [node.operand]
    args = [evaluate(child, places, values) for child in children]
    if isinstance(node, expr.Cast):
        result = bool(args[0]) if node.type == types.Bool() else args[0]
    else:
        result = CLASSICAL_OPERATORS[node.op.name](*args)
    return result % 2 ** getattr(node.type, 'width', 1)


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


def execute(item, places, values, state):
    op = item.operation
    operands = [places.get(wire) for wire in item.qubits + item.clbits]

    def enter(block, values, state):
        return follow(block, {**places, **dict(zip([*block.qubits, *block.clbits], operands))}, values, state)

    def holds(values):
        if isinstance(op.condition, tuple):
            return evaluate(expr.lift(op.condition[0]), places, values) == op.condition[1]
        return bool(evaluate(op.condition, places, values))
    if isinstance(op, (ForLoopOp, WhileLoopOp)):
        running, done = ([(values, state, None)], [])
        for body in rounds(op) if isinstance(op, ForLoopOp) else op.blocks * 200:
            if isinstance(op, WhileLoopOp):
                done += [branch for branch in running if not holds(branch[0])]
                running = [branch for branch in running if holds(branch[0])]
            running = [new for old in running for new in enter(body, *old[:2])]
            done += [branch for branch in running if branch[2] == 'break_loop']
            running = [branch for branch in running if branch[2] != 'break_loop']
        return [(*branch[:2], None) for branch in done + (running if isinstance(op, ForLoopOp) else [])]
    if getattr(op, 'condition', None) is not None and (not holds(values)):
        has_else = isinstance(op, IfElseOp) and len(op.blocks) > 1
        return enter(op.blocks[1], values, state) if has_else else [(values, state, None)]
    if isinstance(op, SwitchCaseOp):
        block = op.cases().get(evaluate(expr.lift(op.target), places, values), op.cases().get(CASE_DEFAULT))
        return [(values, state, None)] if block is None else enter(block, values, state)
    if isinstance(op, ControlFlowOp):
        return enter(op.blocks[0], values, state)
    if isinstance(op, (BreakLoopOp, ContinueLoopOp)):
        return [(values, state, op.name)]
    if isinstance(op, Store):
        value = evaluate(op.rvalue, places, values)
        return [({**values, **{key: value >> k & 1 for k, key in enumerate(cells(op.lvalue, places))}}, state, None)]
    if isinstance(op, Measure):
        return [({**values, operands[1]: outcome}, part, None) for outcome, part in outcomes(operands[0], state)]
    if isinstance(op, Reset):
        return [(values, part, None) for _, part in outcomes(operands[0], state, reset=True)]
    if isinstance(op, (Barrier, Delay)):
        return [(values, state, None)]
    if isinstance(op, Instruction) and (not isinstance(op, Gate)):
        return enter(op.definition, values, state)
    return [(values, apply(Operator(op).data, operands[::-1], state), None)]


def follow(circuit, places, values, state):
    """Branches as (values, state, jump), where the jump is the name of a pending break or continue."""
    branches = [(values, np.exp(1j * float(circuit.global_phase)) * state, None)]
    for item in circuit.data[:]:
        jumped = [branch for branch in branches if branch[2]]
        branches = jumped + [new for old in branches if not old[2] for new in execute(item, places, *old[:2])]
    return branches


def simulate(circuit, wires, state):
    """Every branch of the circuit, as the values of its bits and its unnormalised state."""
    places = {wire: axis for axis, wire in enumerate(wires)}
    places.update({bit: bit for bit in circuit.clbits})
    return [(values, state) for values, state, _ in follow(circuit, places, {}, state)]


def shares(counts):
    shots = sum(counts.values())
    return {outcome: count / shots for outcome, count in counts.items()}


def product_state(letters):
    """One axis for each qubit; r and l are the eigenstates of Y."""
    states = {'0': [1, 0], '1': [0, 1], '+': [1, 1], '-': [1, -1], 'r': [1, 1j], 'l': [1, -1j]}
    state = np.ones((), dtype=complex)
    for letter in letters:
        state = np.multiply.outer(state, np.array(states[letter]))
    return state / np.linalg.norm(state)


def counts_differ(actual, expected, shots, tolerance):
    """One sample picks the outcomes that seem too frequent, and a second one counts them.

    By Chernoff's bound, a right simulator is called wrong less than once in 100 million runs.
    """
    seen, due = (actual(100000000), expected(200000000))
    event = [outcome for outcome in seen if seen[outcome] > due.get(outcome, 0)]
    seen, due = (actual(300000000), expected(400000000))
    for outcome in sorted({*seen, *due}, key=lambda outcome: -abs(seen.get(outcome, 0) - due.get(outcome, 0)))[:8]:
        print(f'outcome {outcome}: {due.get(outcome, 0):.4f} expected, {seen.get(outcome, 0):.4f} seen')
    high, low = (min(1, sum((side.get(outcome, 0) for outcome in event))) for side in (seen, due))
    middle = (high + low) / 2

    def surprise(share, chance):
        return shots * sum((p * np.log(p / q) for p, q in ((share, chance), (1 - share, 1 - chance)) if p > 0))
    if high - low <= tolerance:
        return False
    return min(surprise(high, middle + tolerance / 2), surprise(low, middle - tolerance / 2)) > 20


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
