"""Drawing conditionals, switches and loops. `fill` draws a block of about so many operations."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from qfuzz.generators import classical, unitaries
from qfuzz.generators.scope import Scope
from qfuzz.program.expressions import equals
from qfuzz.program.features import Feature as F
from qfuzz.program.form import (
    Assign,
    Bits,
    Block,
    Break,
    Continue,
    For,
    Gate,
    If,
    Logic,
    Measure,
    Op,
    Reset,
    Switch,
    Value,
    While,
)

Fill: TypeAlias = Callable[[Scope, int], Block]

_BODY_SIZES = (1, 1, 1, 1, 1, 2, 2, 2, 3, 4)
_LOOP_VALUES = (
    (0, 1),
    (0, 1),
    (0, 1, 2),
    (0, 1, 2),
    (0,),
    (),
    (1, 2),
    (1, 3),
    (2, 1, 0),
    (-1, 0),
    (3, 0, 3),
    (0, 2, 4),
)
_MANY_ROUNDS = 64  # more than any program may branch, so that nothing in an open-ended loop does


def _body(scope: Scope, fill: Fill, **changes: object) -> Block:
    rng = scope.swarm.rng
    if rng.random() < 0.02:
        return ()
    if rng.random() < 0.25:
        changes.setdefault("qubits", scope.some_qubits())
    return fill(scope.inner(in_control_flow=True, **changes), rng.choice(_BODY_SIZES))


def _prelude(scope: Scope) -> list[Op]:
    """A measurement, where a condition would otherwise have nothing to tell."""
    wanted = not scope.measured and scope.has(F.MID_MEASURE) and scope.swarm.rng.random() < 0.9
    return classical.measurement(scope) if wanted else []


def conditional(scope: Scope, fill: Fill) -> list[Op]:
    rng, ops = scope.swarm.rng, _prelude(scope)
    if not classical.can_read(scope):
        return ops
    condition = classical.draw_condition(scope)
    body = _body(scope, fill, conditional=True)
    orelse = _body(scope, fill, conditional=True) if scope.has(F.ELSE) and rng.random() < 0.6 else ()
    ops.append(If(condition, body, orelse, scope.swarm.style()))
    if rng.random() < 0.25:  # the same test again, perhaps after its bits have changed
        ops += classical.measurement(scope) if scope.has(F.MID_MEASURE) and rng.random() < 0.4 else []
        ops.append(If(condition, _body(scope, fill, conditional=True), (), scope.swarm.style()))
    return ops


def switch(scope: Scope, fill: Fill) -> list[Op]:
    rng, ops = scope.swarm.rng, _prelude(scope)
    if not classical.can_read(scope):
        return ops
    tested = classical.tested_bits(scope, word_chance=0.7)
    subject = classical.expression(scope, 1, 1) if scope.has(F.EXPRESSIONS) and len(tested) == 1 else Bits(tested)
    labels = list(dict.fromkeys(classical.likely_value(scope, tested) for _ in range(rng.randint(1, 6))))
    cases = []
    while labels:
        taken = rng.choice((1, 1, 2))
        cases.append((tuple(labels[:taken]), _body(scope, fill, conditional=True)))
        labels = labels[taken:]
    default = _body(scope, fill, conditional=True) if rng.random() < 0.5 else ()
    return [*ops, Switch(subject, tuple(cases), default)]


def for_loop(scope: Scope, fill: Fill) -> list[Op]:
    rng = scope.swarm.rng
    values = rng.choice(_LOOP_VALUES)
    variable = scope.swarm.namer.plain("i") if scope.has(F.LOOP_VARIABLE) and rng.random() < 0.8 else None
    symbols = [*scope.symbols, variable] if variable else scope.symbols
    rounds = scope.rounds * max(2, len(values))
    body = _body(scope, fill, symbols=symbols, rounds=rounds, jumps=(Break, Continue))
    return [For(values, body, variable, scope.swarm.style())]


def jump(scope: Scope) -> list[Op]:
    rng = scope.swarm.rng
    if not scope.jumps:
        return []
    leave: Op = rng.choice(scope.jumps)()
    if scope.has(F.IF) and scope.has(F.NESTED_CONTROL) and classical.can_read(scope) and rng.random() < 0.85:
        return [If(classical.draw_condition(scope), (*unitaries.gate(scope)[: rng.getrandbits(1)], leave))]
    return [leave]


def _endings(scope: Scope, qubit: int, bit: int, value: int) -> list[tuple[int, Block]]:
    """Ways to close a round so that `bit == value` soon fails, each with the most rounds that it takes."""
    gates, measure = scope.swarm.profile.gates, Measure((qubit,), (bit,))
    flip, reset = Gate("x", (qubit,)), Reset((qubit,))
    endings: list[tuple[int, Block]] = []
    if "x" in gates:
        endings.append((3, (flip, measure)))
    if "h" in gates and scope.rounds == 1 and scope.swarm.branchings >= 3:
        endings.append((_MANY_ROUNDS, (*[reset][: scope.has(F.RESET)], Gate("h", (qubit,)), measure)))
    if scope.has(F.RESET) and (value or "x" in gates):
        endings.append((1, (reset, measure) if value else (reset, flip, measure)))
    if scope.has(F.ASSIGN):
        endings.append((1, (Assign((bit,), 1 - value),)))
    if scope.has(F.BREAK):
        endings.append((1, (Break(),)))
    return endings


def while_loop(scope: Scope, fill: Fill) -> list[Op]:
    """Only the end of a round touches the tested qubit, so that the loop stops whatever else the body does."""
    rng = scope.swarm.rng
    if not (scope.registers and scope.has(F.MEASURE) and scope.has(F.MID_MEASURE) and scope.has(F.REWRITTEN_BITS)):
        return []
    body_first = scope.has(F.REPEAT_UNTIL) and (not scope.has(F.WHILE) or rng.random() < 0.5)
    qubit, bit, value = rng.choice(scope.qubits), rng.choice(scope.bits), rng.getrandbits(1)
    endings = _endings(scope, qubit, bit, value)
    if not endings or not scope.spend_branchings(1):
        return []
    rounds, ending = rng.choice(endings)
    if rounds == _MANY_ROUNDS:
        scope.swarm.branchings = 0
    measure_first = not body_first and (scope.swarm.profile.measure_before_read or rng.random() < 0.7)
    ops: list[Op] = [classical.measure_into(scope, (qubit,), (bit,))] if measure_first else []
    others = [other for other in scope.qubits if other != qubit]
    body = _body(scope, fill, qubits=others, rounds=scope.rounds * rounds, jumps=(Break,)) if others else ()
    condition: Value = equals((bit,), value)
    if scope.has(F.EXPRESSIONS) and rng.random() < 0.5:
        condition = Logic("not", (equals((bit,), 1 - value),))
    return [*ops, While(condition, body + ending, body_first)]
