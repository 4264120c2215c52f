"""Looking into, and rebuilding, nested operations."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

from qfuzz.program.expressions import bits_in, remap_value, substitute, symbols_in
from qfuzz.program.form import (
    Angle,
    Assign,
    Barrier,
    Block,
    Box,
    Call,
    Control,
    Delay,
    For,
    Gate,
    If,
    Inverse,
    Measure,
    Op,
    Power,
    Program,
    Register,
    Reset,
    Switch,
    Value,
    While,
    per_program,
    spans,
)

Renumbering: TypeAlias = Sequence[int] | Mapping[int, int]
ON_QUBITS = (Gate, Call, Measure, Reset, Barrier, Delay)


def blocks_of(op: Op) -> tuple[Block, ...]:
    """The blocks that share the operation's numbering; a definition's body has its own, and is not one."""
    if isinstance(op, If):
        return op.body, op.orelse
    if isinstance(op, Switch):
        return *(body for _, body in op.cases), op.default
    return (op.body,) if isinstance(op, For | While | Box) else ()


def with_blocks(op: Op, blocks: Sequence[Block]) -> Op:
    if isinstance(op, If):
        return replace(op, body=blocks[0], orelse=blocks[1])
    if isinstance(op, Switch):
        cases = tuple((values, body) for (values, _), body in zip(op.cases, blocks, strict=False))
        return replace(op, cases=cases, default=blocks[-1])
    return replace(op, body=blocks[0]) if isinstance(op, For | While | Box) else op


def walk(block: Iterable[Op]) -> Iterator[Op]:
    """Every operation, in order, parents first, without entering definitions."""
    for op in block:
        yield op
        if not isinstance(op, Gate):
            for inner in blocks_of(op):
                yield from walk(inner)


def walk_deep(block: Iterable[Op], _seen: set[int] | None = None) -> Iterator[Op]:
    """As `walk`, and the body of each definition once."""
    seen = set() if _seen is None else _seen
    for op in walk(block):
        yield op
        if isinstance(op, Call) and id(op.definition) not in seen:
            seen.add(id(op.definition))
            yield from walk_deep(op.definition.body, seen)


def rewrite(block: Block, rule: Callable[[Op], Iterable[Op]]) -> Block:
    """Replaces each operation by what `rule` gives, children first, without entering definitions."""
    result: list[Op] = []
    for op in block:
        inner = blocks_of(op)
        result.extend(rule(with_blocks(op, [rewrite(body, rule) for body in inner]) if inner else op))
    return tuple(result)


def value_of(op: Op) -> Value | None:
    """The classical expression that the operation itself reads."""
    if isinstance(op, If | While):
        return op.condition
    if isinstance(op, Switch):
        return op.subject
    return op.value if isinstance(op, Assign) else None


def with_value(op: Op, value: Value) -> Op:
    if isinstance(op, If | While):
        return replace(op, condition=value)
    if isinstance(op, Switch):
        return replace(op, subject=value)
    return replace(op, value=value) if isinstance(op, Assign) else op


def qubits_of(block: Iterable[Op]) -> set[int]:
    return {qubit for op in walk(block) if isinstance(op, ON_QUBITS) for qubit in op.qubits}


def bits_written(block: Iterable[Op]) -> set[int]:
    """A call counts as writing, and as reading, all of its bits."""
    return {bit for op in walk(block) if isinstance(op, Measure | Assign | Call) for bit in op.bits}


def bits_read(block: Iterable[Op]) -> set[int]:
    result: set[int] = set()
    for op in walk(block):
        value = value_of(op)
        result.update(op.bits if isinstance(op, Call) else () if value is None else bits_in(value))
    return result


def bits_of(block: Sequence[Op]) -> set[int]:
    return bits_read(block) | bits_written(block)


def has_open_values(op: Op) -> bool:
    """Whether it is a library object with a control that is active on 0."""
    return isinstance(op, Gate) and 0 in op.data.get("values", ())


def num_controls(op: Gate | Call) -> int:
    return sum(len(modifier.values) for modifier in op.modifiers if isinstance(modifier, Control))


def is_unitary(block: Iterable[Op]) -> bool:
    return all(
        isinstance(op, Gate | Call | Barrier | Delay | Box | For)
        and not (isinstance(op, Gate) and op.name == "initialize")
        for op in walk_deep(block)
    )


def remap(block: Block, qubits: Renumbering | None = None, bits: Renumbering | None = None) -> Block:
    """The block with each qubit `q` replaced by `qubits[q]`, and each bit likewise."""

    def renumber(op: Op) -> Iterator[Op]:
        if qubits is not None and isinstance(op, ON_QUBITS):
            op = replace(op, qubits=tuple(qubits[qubit] for qubit in op.qubits))
        if bits is not None:
            if isinstance(op, Measure):
                op = replace(op, inverted=tuple(bits[bit] for bit in op.inverted))
            if isinstance(op, Measure | Assign | Call):
                op = replace(op, bits=tuple(bits[bit] for bit in op.bits))
            if (value := value_of(op)) is not None:
                op = with_value(op, remap_value(value, bits))
        yield op

    return rewrite(block, renumber)


def bind(block: Block, values: Mapping[str, Angle]) -> Block:
    """Replaces symbols. A definition's body sees its own parameters only, so it is left alone."""
    result: list[Op] = []
    for op in block:
        if isinstance(op, Gate | Call) and op.params:
            op = replace(op, params=tuple(substitute(param, values) for param in op.params))
        elif inner := blocks_of(op):
            hidden = op.variable if isinstance(op, For) else None
            visible = {name: value for name, value in values.items() if name != hidden}
            op = with_blocks(op, [bind(body, visible) for body in inner])
        result.append(op)
    return tuple(result)


def free_symbols(block: Block) -> list[str]:
    """In order of first use."""
    names: dict[str, None] = {}
    for op in block:
        if isinstance(op, Gate | Call):
            names.update(dict.fromkeys(name for param in op.params for name in symbols_in(param)))
        for inner in blocks_of(op):
            hidden = op.variable if isinstance(op, For) else None
            names.update(dict.fromkeys(name for name in free_symbols(inner) if name != hidden))
    return list(names)


def bound(program: Program, values: Mapping[str, float]) -> Program:
    return Program(program.qregs, program.cregs, bind(program.body, values))


def inline(call: Call) -> Block | None:
    """The operations that a call stands for, or None where it is opaque or under a fractional power."""
    definition = call.definition
    if definition.opaque:
        return None
    start = num_controls(call)
    body = bind(definition.body, dict(zip(definition.params, call.params, strict=True)))
    body = remap(body, call.qubits[start:], call.bits)
    if not call.modifiers:
        return body
    body = unrolled(body)
    for modifier in reversed(call.modifiers):
        if isinstance(modifier, Control):
            start -= len(modifier.values)
            controls = call.qubits[start : start + len(modifier.values)]
            body = tuple(
                replace(op, qubits=controls + op.qubits, modifiers=(modifier, *op.modifiers))
                for op in body
                if isinstance(op, Gate | Call)
            )
        elif isinstance(modifier, Power) and modifier.exponent != int(modifier.exponent):
            return None
        else:
            count = int(modifier.exponent) if isinstance(modifier, Power) else -1
            body = (inverted(body) if count < 0 else body) * abs(count)
    return body


def unrolled(block: Block) -> Block:
    """A unitary block without its loops and boxes."""

    def unroll(op: Op) -> Iterable[Op]:
        if isinstance(op, For):
            rounds = (bind(op.body, {op.variable: float(value)} if op.variable else {}) for value in op.values)
            return [inner for body in rounds for inner in body]
        return op.body if isinstance(op, Box) else (op,)

    return rewrite(block, unroll)


def inverted(block: Block) -> Block:
    """The inverse of a unitary block, written with modifiers."""

    def invert(op: Op) -> Op:
        if not isinstance(op, Gate | Call):
            return op
        return replace(
            op, modifiers=op.modifiers[1:] if op.modifiers[:1] == (Inverse(),) else (Inverse(), *op.modifiers)
        )

    return tuple(invert(op) for op in reversed(unrolled(block)))


def keep_wires(program: Program, qubits: Iterable[int], bits: Iterable[int]) -> Program:
    """The program on these qubits and bits alone, which must include all that it uses."""

    def shrink(registers: tuple[Register, ...], kept: set[int]) -> tuple[Register, ...]:
        resized = (replace(register, size=len(kept.intersection(wires))) for register, wires in spans(registers))
        return tuple(register for register in resized if register.size)

    kept_qubits, kept_bits = set(qubits), set(bits)
    body = remap(
        program.body,
        {old: new for new, old in enumerate(sorted(kept_qubits))},
        {old: new for new, old in enumerate(sorted(kept_bits))},
    )
    return Program(shrink(program.qregs, kept_qubits), shrink(program.cregs, kept_bits), body, program.bindings)


@per_program
def count_ops(program: Program) -> int:
    """The operations as written: those inside blocks count, and those of each definition count once."""
    return sum(1 for _ in walk_deep(program.body))
