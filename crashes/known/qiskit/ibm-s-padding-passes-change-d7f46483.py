# Qiskit 2.6.3: ibm.PadDelay changes the meaning of [measure; if {if {if {x}}}], with a bit that is written and read and a classical expression as a condition, after SabreSwap and BasisTranslator
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import itertools
import operator
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
import qiskit.circuit
from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister
from qiskit.circuit import Barrier, BreakLoopOp, CASE_DEFAULT, Clbit, ContinueLoopOp, ControlFlowOp, Delay, ForLoopOp, Gate, IfElseOp, Instruction, Measure, Reset, SessionEquivalenceLibrary, Store, SwitchCaseOp, WhileLoopOp
from qiskit.circuit.classical import expr, types
from qiskit.circuit.library import get_standard_gate_name_mapping
from qiskit.quantum_info import Operator
from qiskit.transpiler import CouplingMap, InstructionProperties, PassManager, Target
from qiskit.transpiler.passes import ApplyLayout, BasisTranslator, EnlargeWithAncilla, FullAncillaAllocation, SabreSwap, TrivialLayout

def main():
    qr = QuantumRegister(1, 'q')
    cr = ClassicalRegister(3, 'c')
    circuit = QuantumCircuit(qr, cr)
    circuit.measure(0, 1)
    with circuit.if_test((cr[1], 1)):
        with circuit.if_test((cr[1], 1)):
            with circuit.if_test(expr.cast(cr, types.Bool())):
                circuit.x(0)
    qubits = list(circuit.qubits)
    bits = list(circuit.clbits)

    basis = ['cz', 'u', 'if_else', 'switch_case', 'for_loop', 'while_loop', 'box']
    edges = [(0, 1), (1, 0)]
    coupling_map = CouplingMap(edges)
    target = make_target(2, basis, edges, durations=[160, 32, 32, 160, 16])
    compiled = PassManager([
        TrivialLayout(target), FullAncillaAllocation(coupling_map), EnlargeWithAncilla(), ApplyLayout(),
        SabreSwap(target, seed=0, trials=1),
        BasisTranslator(SessionEquivalenceLibrary, basis, target=target),
    ]).run(circuit)
    layout1 = compiled.layout
    from qiskit_ibm_runtime.transpiler import passes as ibm
    taken = compiled
    compiled = PassManager([ibm.scheduling.ALAPScheduleAnalysis(target=target), ibm.PadDelay(target=target)]).run(taken)
    initial, final = placement(compiled, 1, layout1)
    final_bits = compiled.clbits[: len(bits)]

    state = product_state('1')
    wires = list(dict.fromkeys([*initial, *final, *wires_of(compiled)]))
    expected = states_by_result(simulate(circuit, qubits, state), bits, list(qubits), qubits)
    actual = states_by_result(simulate(compiled, wires, on_wires(state, wires)), final_bits, wires, final)
    distance = difference_by_result(expected, actual)
    print(f"distance: {distance:.3g}")
    sys.exit(1 if distance > 0.01 else 0)

STANDARD_GATES = get_standard_gate_name_mapping()

def make_target(num_qubits, basis, edges=None, one_gate_per_edge=False, fixed_angles=None, errors=(), durations=(), **timing):
    """Error rates and durations (in dt) are dealt out in turn, and so are the two-qubit gates if each edge has one."""
    target = Target(num_qubits=num_qubits, dt=1e-09, **timing)
    gates = {name: STANDARD_GATES[name] for name in [*basis, 'measure', 'reset', 'delay'] if name in STANDARD_GATES}
    entanglers = [name for name, gate in gates.items() if gate.num_qubits == 2]
    error, duration = (itertools.cycle(errors or [None]), itertools.cycle([time * 1e-09 for time in durations] or [None]))
    pairs = sorted({tuple(sorted(edge)) for edge in edges or ()})
    for name, gate in gates.items():
        if fixed_angles and name in fixed_angles:
            gate = gate.base_class(fixed_angles[name])
        if edges is None and (not errors) and (not durations):
            target.add_instruction(gate)
            continue
        sites = list(edges if edges and name in entanglers else itertools.permutations(range(num_qubits), gate.num_qubits))
        if one_gate_per_edge and edges and (name in entanglers):
            sites = [site for site in sites if entanglers[pairs.index(tuple(sorted(site))) % len(entanglers)] == name]
        if name == 'delay':
            target.add_instruction(gate, dict.fromkeys(sites))
        elif sites:
            target.add_instruction(gate, {site: InstructionProperties(next(duration), next(error)) for site in sites})
    for name in basis:
        if name not in gates:
            target.add_instruction(getattr(qiskit.circuit, name.title().replace('_', '') + 'Op'), name=name)
    return target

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
    return [(values, apply(Operator(op).data, operands[:len(item.qubits)][::-1], state), None)]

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

def on_wires(state, wires):
    """The state on the first wires, and |0> on the rest."""
    for _ in wires[state.ndim:]:
        state = np.multiply.outer(state, [1, 0])
    return state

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
