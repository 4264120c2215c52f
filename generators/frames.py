"""The places in which a pattern may stand. Passes reach definitions, blocks and conditions by separate code."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from qfuzz.generators import classical, control_flow, statements, unitaries
from qfuzz.generators.scope import Scope
from qfuzz.program.expressions import bits_in
from qfuzz.program.features import Feature as F
from qfuzz.program.form import Box, If, Op
from qfuzz.program.walk import qubits_of

Draw: TypeAlias = Callable[[Scope], list[Op]]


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


def _in_block(statement: Callable[[Scope, control_flow.Fill], list[Op]]) -> Callable[[Scope, Draw, int], list[Op]]:
    def place(scope: Scope, draw: Draw, width: int) -> list[Op]:
        before, inside, after = _thirds(scope, _gates_of(scope, draw))
        return [*before, *statement(scope, lambda inner, size: tuple(inside)), *after]

    return place


def _box(scope: Scope, fill: control_flow.Fill) -> list[Op]:
    return [Box(fill(scope, 1))]


def _under_conditions(scope: Scope, draw: Draw, width: int) -> list[Op]:
    """Its gates merge only where the conditions are equal and no bit of theirs is written in between."""
    rng = scope.swarm.rng
    ops = classical.measurement(scope)
    if not classical.can_read(scope):
        return ops
    condition = classical.draw_condition(scope)
    for gate in _gates_of(scope, draw)[:5]:
        roll = rng.random()
        if roll < 0.2 and (bits := [bit for bit in bits_in(condition) if bit in scope.bits]):
            if scope.spend_branchings(1):
                ops.append(classical.measure_into(scope, scope.pick_qubits(1), (rng.choice(bits),)))
        elif roll < 0.35:
            condition = classical.draw_condition(scope)
        ops.append(gate if roll > 0.85 else If(condition, (gate,), (), scope.swarm.style()))
    return ops


def _round_measurement(scope: Scope, draw: Draw, width: int) -> list[Op]:
    ops = _gates_of(scope, draw)
    cut = scope.swarm.rng.randint(min(1, len(ops)), max(len(ops) - 1, min(1, len(ops))))
    among = scope.inner(qubits=sorted(qubits_of(ops)) or scope.qubits, measured=scope.measured)
    return [*ops[:cut], *classical.measurement(among), *ops[cut:]]


@dataclass(frozen=True)
class Frame:
    """`place` takes a pattern of gates and the least number of qubits that it needs. Each of `optional` is a toss."""

    weight: float
    place: Callable[[Scope, Draw, int], list[Op]]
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
    Frame(3, _under_conditions, _MEASURING | {F.IF}),
    Frame(1.5, _round_measurement, _MEASURING, (F.JOINT_MEASURE, F.INVERTED_MEASURE)),
)
