"""The places in which a pattern may stand. Passes reach definitions, blocks and conditions by separate code."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeAlias

from qfuzz.generators import classical, control_flow, statements, unitaries
from qfuzz.generators.scope import Scope
from qfuzz.program.expressions import as_equality, bits_in, equals
from qfuzz.program.features import Feature as F
from qfuzz.program.form import (
    Assign,
    Block,
    Box,
    Call,
    Control,
    Definition,
    For,
    Gate,
    If,
    Logic,
    Measure,
    Op,
    Reset,
    Value,
)
from qfuzz.program.gates import GATES
from qfuzz.program.walk import qubits_of

Draw: TypeAlias = Callable[[Scope], list[Op]]
Place: TypeAlias = Callable[[Scope, Draw, int], list[Op]]
Statement: TypeAlias = Callable[[Scope, control_flow.Fill], list[Op]]
_MOST_CONTROLLED = 24  # each is many gates to a compiler


def _in_definition(scope: Scope, draw: Draw, width: int) -> list[Op]:
    """The call may have modifiers, and a relative after it."""
    definition = statements.define(scope, lambda inside: tuple(draw(inside)), max(width, min(scope.max_width - 1, 3)))
    call = statements.call_of(scope, definition)
    is_followed = unitaries.is_repeatable(call) and scope.swarm.rng.random() < 0.3
    return [call, unitaries.relative(scope, call)] if is_followed else [call]


def _gates_of(scope: Scope, draw: Draw) -> list[Op]:
    """These may be repeated or skipped, since they neither measure nor need zeros."""
    return draw(scope.inner(gates_only=True))


def _thirds(scope: Scope, ops: list[Op]) -> tuple[list[Op], list[Op], list[Op]]:
    """Half of the time the middle one is the whole. Otherwise the pattern straddles the edge of a block."""
    rng = scope.swarm.rng
    start, stop = sorted(rng.sample(range(len(ops) + 1), 2)) if ops and rng.random() < 0.5 else (0, len(ops))
    return ops[:start], ops[start:stop], ops[stop:]


def _in_block(statement: Statement) -> Place:
    def place(scope: Scope, draw: Draw, width: int) -> list[Op]:
        before, inside, after = _thirds(scope, _gates_of(scope, draw))
        return [*before, *statement(scope, lambda inner, size: tuple(inside)), *after]

    return place


def _box(scope: Scope, fill: control_flow.Fill) -> list[Op]:
    return [Box(fill(scope, 1))]


def _in_loop(scope: Scope, draw: Draw, width: int) -> list[Op]:
    """Its angles may read the loop's variable. Turned round, its end meets its start only in the next round."""

    def fill(inner: Scope, size: int) -> Block:
        ops = _gates_of(inner.inner(qubits=scope.qubits), draw)
        cut = scope.swarm.rng.randint(0, len(ops))
        return (*ops[cut:], *ops[:cut])

    return control_flow.for_loop(scope, fill)


def _in_branches(statement: Statement) -> Place:
    """Each branch has the pattern, a part of it or a near miss, so that what one holds may be taken for another's."""

    def place(scope: Scope, draw: Draw, width: int) -> list[Op]:
        rng, ops = scope.swarm.rng, _gates_of(scope, draw)
        cut = rng.randint(0, len(ops))
        bodies = itertools.cycle(rng.choice(((ops[:cut], ops[cut:]), (ops, ops[:-1]), (ops, ops[::-1]), (ops, ops))))
        return statement(scope, lambda inner, size: tuple(next(bodies)))

    return place


def _nested(scope: Scope, fill: control_flow.Fill) -> list[Op]:
    kinds = [control_flow.conditional] * 2 + [control_flow.for_loop] * scope.has(F.FOR) + [_box] * scope.has(F.BOX)
    outer, inner = scope.swarm.rng.choices(kinds, k=2)
    return [*classical.measurement(scope), *outer(scope, lambda inside, size: tuple(inner(inside, fill)))]


def _like(scope: Scope, condition: Value) -> Value:
    """What a careless comparison takes for this condition: another value, bit or order of bits, or its negation."""
    rng, plain = scope.swarm.rng, as_equality(condition)
    if plain is None:
        return Logic("not", (condition,))
    bits, value = plain
    others = [bit for bit in classical.readable_bits(scope) if bit not in bits]
    variants = [
        equals(bits, value ^ 1 << rng.randrange(len(bits))),
        equals(bits[::-1], value),
        equals(bits[:1], value & 1),
    ]
    if others:
        variants += [equals((*bits[:-1], other := rng.choice(others)), value), equals((*bits, other), value)]
    return rng.choice([variant for variant in variants if as_equality(variant) != plain])


def _under_conditions(scope: Scope, draw: Draw, width: int) -> list[Op]:
    """Its gates merge only where the conditions are equal and no bit of theirs is written in between."""
    rng = scope.swarm.rng
    ops = [op for _ in range(rng.choice((1, 1, 2))) for op in classical.measurement(scope)]
    if not classical.can_read(scope):
        return ops
    condition = classical.draw_condition(scope)
    for gate in _gates_of(scope, draw)[:5]:
        roll, own = rng.random(), condition
        if roll < 0.2 and (bits := [bit for bit in bits_in(condition) if bit in scope.bits]):
            bit = rng.choice(bits)
            if scope.has(F.ASSIGN) and rng.random() < 0.6:
                ops.append(Assign((bit,), rng.getrandbits(1)))
            elif scope.spend_branchings(1):
                ops.append(classical.measure_into(scope, scope.pick_qubits(1), (bit,)))
        elif roll < 0.27:
            own = condition = classical.draw_condition(scope)
        elif roll < 0.45:
            own = _like(scope, condition)
        branches: tuple[Block, Block] = ((), (gate,)) if scope.has(F.ELSE) and rng.random() < 0.3 else ((gate,), ())
        ops.append(gate if roll > 0.88 else If(own, *branches, scope.swarm.style()))
    return ops


def _under_controls(scope: Scope, draw: Draw, width: int) -> list[Op]:
    """Gate by gate under one qubit's control, where a phase that the pattern may drop is no longer global."""
    rng, (control,) = scope.swarm.rng, scope.pick_qubits(1)
    others = [qubit for qubit in scope.qubits if qubit != control]
    if len(others) < width:
        return draw(scope)
    value, style = int(not scope.has(F.OPEN_CONTROL)), scope.swarm.style()

    def controlled(op: Op) -> Op:
        if not (isinstance(op, Gate) and op.name in GATES and len(op.qubits) < scope.max_width):
            return op
        own = Control((value ^ (scope.has(F.OPEN_CONTROL) and rng.random() < 0.1),))
        return replace(op, qubits=(control, *op.qubits), modifiers=(own, *op.modifiers), style=style)

    return [controlled(op) for op in _gates_of(scope.inner(qubits=others), draw)[:_MOST_CONTROLLED]]


def _measurement_of_any_kind(scope: Scope) -> list[Op]:
    """Bare or inside something, where a pass that looks only at the outermost operations misses it."""
    rng, ops = scope.swarm.rng, classical.measurement(scope)
    if not ops or not isinstance(measure := ops[0], Measure):
        return ops
    forms: list[list[Op]] = [ops]
    if scope.has(F.RESET):
        forms += [[Reset(measure.qubits[:1])], [measure, Reset(measure.qubits[:1])]]
    if scope.has(F.BOX):
        forms.append([Box((measure,))])
    if scope.has(F.FOR):
        forms.append([For((0,), (measure,))])
    if scope.has(F.IF) and Measure not in scope.swarm.profile.unconditional:
        forms.append([If(equals(measure.bits[:1], 0), (measure,))])
    if scope.has(F.SUBCIRCUITS):
        own = tuple(range(len(measure.qubits)))
        definition = Definition(scope.swarm.namer.fresh("sub"), len(own), (Measure(own, own),), num_bits=len(own))
        forms.append([Call(definition, measure.qubits, bits=measure.bits)])
    return rng.choice(forms)


def _round(middle: Draw) -> Place:
    def place(scope: Scope, draw: Draw, width: int) -> list[Op]:
        ops = _gates_of(scope, draw)
        cut = scope.swarm.rng.randint(min(1, len(ops)), max(len(ops) - 1, min(1, len(ops))))
        among = scope.inner(qubits=sorted(qubits_of(ops)) or scope.qubits, measured=scope.measured)
        return [*ops[:cut], *middle(among), *ops[cut:]]

    return place


@dataclass(frozen=True)
class Frame:
    """`place` takes a pattern of gates and the least number of qubits that it needs. Each of `optional` is a toss."""

    weight: float
    place: Place
    features: frozenset[F] = frozenset()
    optional: tuple[F, ...] = ()


BARE = Frame(30, lambda scope, draw, width: draw(scope))
_MEASURING = frozenset({F.MEASURE, F.MID_MEASURE, F.REWRITTEN_BITS})
FRAMES = (
    BARE,
    Frame(1, _in_definition, frozenset({F.CUSTOM_GATES}), (F.GLOBAL_PHASE,)),
    Frame(1, _in_definition, frozenset({F.CUSTOM_GATES, F.INVERSE}), (F.POWER,)),
    Frame(2, _in_definition, frozenset({F.CUSTOM_GATES, F.CONTROL}), (F.OPEN_CONTROL, F.INVERSE)),
    Frame(1, _in_block(control_flow.for_loop), frozenset({F.FOR})),
    Frame(1, _in_block(control_flow.conditional), _MEASURING | {F.IF}, (F.ELSE,)),
    Frame(0.3, _in_block(control_flow.switch), _MEASURING | {F.SWITCH}),
    Frame(0.5, _in_block(_box), frozenset({F.BOX})),
    Frame(0.7, _in_loop, frozenset({F.FOR}), (F.LOOP_VARIABLE,)),
    Frame(0.7, _in_branches(control_flow.conditional), _MEASURING | {F.IF, F.ELSE}),
    Frame(0.3, _in_branches(control_flow.switch), _MEASURING | {F.SWITCH}),
    Frame(0.5, _in_block(_nested), _MEASURING | {F.IF, F.NESTED_CONTROL}, (F.FOR, F.BOX)),
    Frame(3, _under_conditions, _MEASURING | {F.IF}),
    Frame(1.5, _under_conditions, _MEASURING | {F.IF}, (F.ELSE, F.ASSIGN, F.EXPRESSIONS, F.JOINT_MEASURE)),
    Frame(3, _under_controls, frozenset({F.CONTROL}), (F.OPEN_CONTROL,)),
    Frame(1.5, _round(classical.measurement), _MEASURING, (F.JOINT_MEASURE, F.INVERTED_MEASURE)),
    Frame(1.5, _round(_measurement_of_any_kind), _MEASURING, (F.RESET, F.BOX, F.FOR, F.IF, F.SUBCIRCUITS)),
    Frame(0.5, _round(statements.barrier), frozenset({F.BARRIER})),
    Frame(0.3, _round(statements.delay), frozenset({F.DELAY})),
)
