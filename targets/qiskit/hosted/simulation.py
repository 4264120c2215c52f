"""What a Qiskit circuit does, by Qiskit's own matrices. Reproducers carry copies of these functions."""

from __future__ import annotations

import operator
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from qiskit.circuit import (
    CASE_DEFAULT,
    Barrier,
    BreakLoopOp,
    ClassicalRegister,
    Clbit,
    ContinueLoopOp,
    ControlFlowOp,
    Delay,
    ForLoopOp,
    Gate,
    IfElseOp,
    Instruction,
    Measure,
    Reset,
    Store,
    SwitchCaseOp,
    WhileLoopOp,
)
from qiskit.circuit.classical import expr, types
from qiskit.quantum_info import Operator

from qfuzz.targets.host.branches import apply, outcomes

WITH_BLOCKS = frozenset({"if_else", "switch_case", "for_loop", "while_loop", "box"})
CLASSICAL_OPERATORS: dict[str, Any] = {
    "BIT_NOT": operator.invert,
    "LOGIC_NOT": operator.not_,
    "BIT_AND": operator.and_,
    "LOGIC_AND": operator.and_,
    "BIT_OR": operator.or_,
    "LOGIC_OR": operator.or_,
    "BIT_XOR": operator.xor,
    "EQUAL": operator.eq,
    "NOT_EQUAL": operator.ne,
    "LESS": operator.lt,
    "LESS_EQUAL": operator.le,
    "GREATER": operator.gt,
    "GREATER_EQUAL": operator.ge,
    "SHIFT_LEFT": operator.lshift,
    "SHIFT_RIGHT": operator.rshift,
    "ADD": operator.add,
    "SUB": operator.sub,
    "MUL": operator.mul,
}


def wires_of(circuit: Any) -> list[Any]:
    used = set()
    for item in circuit.data[:]:
        if item.is_standard_gate():
            used.update(item.qubits)
        elif isinstance(item.operation, ControlFlowOp):
            for block in item.operation.blocks:
                used.update(item.qubits[block.find_bit(qubit).index] for qubit in wires_of(block))
        elif not isinstance(item.operation, (Barrier, Delay, BreakLoopOp, ContinueLoopOp)):
            used.update(item.qubits)
    return [qubit for qubit in circuit.qubits if qubit in used]


def full_copy(circuit: Any) -> Any:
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


def bind(circuit: Any, values: Mapping[str, float]) -> Any:
    known = {item: values[item.name] for item in circuit.parameters if item.name in values}
    return full_copy(circuit).assign_parameters(known)


def unitary(circuit: Any, wires: Sequence[Any]) -> Any:
    """The circuit's matrix, with wires[0] as the most significant qubit."""
    size = 2 ** len(wires)
    matrix = np.exp(1j * float(circuit.global_phase)) * np.eye(size).reshape((2,) * len(wires) + (size,))
    for item in circuit.data[:]:
        op = item.operation
        if isinstance(op, ControlFlowOp):  # a box or a counted loop
            block = op.blocks[0]
            pairs = [(inner, outer) for inner, outer in zip(block.qubits, item.qubits) if outer in wires]
            for body in rounds(op) if isinstance(op, ForLoopOp) else [block]:
                part = unitary(body, [inner for inner, _ in pairs])
                matrix = apply(part, [wires.index(outer) for _, outer in pairs], matrix)
        elif not isinstance(op, (Barrier, Delay)):
            matrix = apply(Operator(op).data, [wires.index(qubit) for qubit in reversed(item.qubits)], matrix)
    return matrix.reshape(size, size)


def rounds(loop: Any) -> list[Any]:
    values, variable, body = loop.params
    return [body if variable is None else bind(body, {variable.name: value}) for value in values]


def simulate(circuit: Any, wires: Sequence[Any], state: Any) -> list[tuple[dict[Any, int], Any]]:
    """Every branch of the circuit, as the values of its bits and its unnormalised state."""
    places = {wire: axis for axis, wire in enumerate(wires)}
    places.update({bit: bit for bit in circuit.clbits})
    return [(values, state) for values, state, _ in follow(circuit, places, {}, state)]


def follow(circuit: Any, places: dict[Any, Any], values: dict[Any, int], state: Any) -> list[Any]:
    """Branches as (values, state, jump), where the jump is the name of a pending break or continue."""
    branches = [(values, np.exp(1j * float(circuit.global_phase)) * state, None)]
    for item in circuit.data[:]:
        jumped = [branch for branch in branches if branch[2]]
        branches = jumped + [new for old in branches if not old[2] for new in execute(item, places, *old[:2])]
    return branches


def execute(item: Any, places: dict[Any, Any], values: dict[Any, int], state: Any) -> list[Any]:
    op = item.operation
    operands: list[Any] = [places.get(wire) for wire in item.qubits + item.clbits]

    def enter(block: Any, values: dict[Any, int], state: Any) -> list[Any]:
        return follow(block, {**places, **dict(zip([*block.qubits, *block.clbits], operands))}, values, state)

    def holds(values: dict[Any, int]) -> bool:
        if isinstance(op.condition, tuple):
            return evaluate(expr.lift(op.condition[0]), places, values) == op.condition[1]
        return bool(evaluate(op.condition, places, values))

    if isinstance(op, (ForLoopOp, WhileLoopOp)):
        running, done = [(values, state, None)], []
        for body in rounds(op) if isinstance(op, ForLoopOp) else op.blocks * 200:
            if isinstance(op, WhileLoopOp):
                done += [branch for branch in running if not holds(branch[0])]
                running = [branch for branch in running if holds(branch[0])]
            running = [new for old in running for new in enter(body, *old[:2])]
            done += [branch for branch in running if branch[2] == "break_loop"]
            running = [branch for branch in running if branch[2] != "break_loop"]
        return [(*branch[:2], None) for branch in done + (running if isinstance(op, ForLoopOp) else [])]
    if getattr(op, "condition", None) is not None and not holds(values):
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
    if isinstance(op, Instruction) and not isinstance(op, Gate):
        return enter(op.definition, values, state)
    return [(values, apply(Operator(op).data, operands[: len(item.qubits)][::-1], state), None)]


def cells(location: Any, places: dict[Any, Any]) -> list[Any]:
    """The keys under which the bits of a clbit, register or variable are kept."""
    if isinstance(location, expr.Index):
        return [cells(location.target, places)[location.index.value]]
    if isinstance(location.var, (Clbit, ClassicalRegister)):
        return [places[bit] for bit in ([location.var] if isinstance(location.var, Clbit) else location.var)]
    return [(location, k) for k in range(getattr(location.type, "width", 1))]


def evaluate(node: Any, places: dict[Any, Any], values: dict[Any, int]) -> int:
    if isinstance(node, expr.Var):
        return sum(values.get(key, 0) << k for k, key in enumerate(cells(node, places)))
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
    return result % 2 ** getattr(node.type, "width", 1)
