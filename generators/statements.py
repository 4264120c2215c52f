"""The grammar's table of statements, and the drawing of blocks and definitions from it."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable
from dataclasses import dataclass

from qfuzz.generators import classical, control_flow, unitaries
from qfuzz.generators.rules import count_branchings
from qfuzz.generators.scope import Scope
from qfuzz.program import form
from qfuzz.program.features import Feature as F
from qfuzz.program.form import Block, Box, Call, Definition, Gate, Op
from qfuzz.program.walk import free_symbols, is_unitary, qubits_of

_MAX_DEPTH = 3
_DURATIONS = {"dt": (0, 1, 16, 100, 160, 333), "s": (1e-7, 2.5e-6), "ms": (0.001, 1), "ps": (500, 20000)}
_CONTROL_KINDS = (form.If, form.Switch, form.For, form.While)


def _reset(scope: Scope) -> list[Op]:
    return [form.Reset(scope.pick_qubits(1))] if scope.spend_branchings(1) else []


def barrier(scope: Scope) -> list[Op]:
    return [form.Barrier(tuple(scope.qubits) if scope.swarm.rng.random() < 0.4 else scope.some_qubits())]


def delay(scope: Scope) -> list[Op]:
    rng = scope.swarm.rng
    unit = "dt" if rng.random() < 0.3 else rng.choice(form.TIME_UNITS)
    duration = rng.choice(_DURATIONS.get(unit, (0, 1, 20, 0.5, 35.5)))
    return [form.Delay(scope.pick_qubits(1) if rng.random() < 0.8 else scope.some_qubits(), duration, unit)]


def _box(scope: Scope) -> list[Op]:
    return [Box(draw_block(scope.inner(measured=scope.measured, jumps=()), scope.swarm.rng.randint(0, 3)))]


def _moment(scope: Scope) -> list[Op]:
    rng = scope.swarm.rng
    members: list[Op] = []
    free = list(scope.qubits)
    for place in range(rng.choice((0, 1, 1, 2, 2, 3, 4))):
        measures = place == 0 and scope.has(F.MID_MEASURE) and rng.random() < 0.3
        if free:
            draw = classical.measurement if measures else unitaries.gate
            members += draw(scope.inner(qubits=free, measured=scope.measured))
            free = [qubit for qubit in free if qubit not in qubits_of(members)]
    return [Box(tuple(members), "moment")]


def operation(scope: Scope) -> list[Gate | Call]:
    """A gate, object or call of the program's own, of which a relative may stand anywhere."""
    rng, inner = scope.swarm.rng, scope.inner(gates_only=True)
    draws: list[Callable[[Scope], list[Op]]] = [unitaries.library_object] * bool(scope.swarm.objects)
    draws += [_call] * (scope.has(F.CUSTOM_GATES) and inner.depth < _MAX_DEPTH)
    drawn = rng.choice(draws)(inner) if draws and rng.random() < 0.7 else []
    return [op for op in drawn or unitaries.gate(scope) if isinstance(op, Gate | Call) and unitaries.is_repeatable(op)]


def sandwich(scope: Scope) -> list[Op]:
    """G · M · G⁻¹, where M is anything at all."""
    rng = scope.swarm.rng
    drawn = [op for _ in range(rng.choice((1, 1, 1, 2))) for op in operation(scope)]
    middle = draw_block(scope.inner(measured=scope.measured), rng.choice((1, 1, 2)))
    return [*drawn, *middle, *(unitaries.undoing(scope, op) for op in reversed(drawn))]


def _any_body(inside: Scope) -> Block:
    """Compilers look for a conjugation that spans a whole definition, since only its middle needs a control."""
    rng = inside.swarm.rng
    if inside.depth < _MAX_DEPTH and rng.random() < 0.2:
        return tuple(sandwich(inside))
    return draw_block(inside, rng.choice((0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 5)))


def _definition(scope: Scope) -> Definition:
    rng = scope.swarm.rng
    width = max(rng.randint(1, min(scope.max_width, 4)), rng.randint(1, min(scope.max_width, 2)))
    return define(scope, _any_body, width)


def define(scope: Scope, draw_body: Callable[[Scope], Block], width: int) -> Definition:
    swarm, rng = scope.swarm, scope.swarm.rng
    subcircuit = scope.has(F.SUBCIRCUITS) and not scope.gates_only and rng.random() < 0.8
    num_bits = rng.randint(1, min(2, len(scope.bits))) if subcircuit and scope.registers else 0
    stems = rng.sample(("theta", "phi", "alpha"), rng.choice((0, 0, 1, 2)))
    symbols = [swarm.namer.fresh(stem) if scope.has(F.ODD_NAMES) else stem for stem in stems]
    inside = scope.inner(
        qubits=range(width),
        registers=[tuple(range(num_bits))] if num_bits else [],
        variables=(),
        symbols=symbols,
        measured=[],
        written=set(),
        jumps=(),
        in_definition=True,
        gates_only=not subcircuit,
    )
    body = draw_body(inside)
    # A modifier must treat a definition's phase, whatever else the program has.
    may_be_modified = F.GLOBAL_PHASE in swarm.profile.features and not unitaries.MODIFYING.isdisjoint(swarm.features)
    if (scope.has(F.GLOBAL_PHASE) or may_be_modified) and rng.random() < 0.5:
        body = (*unitaries.global_phase(inside), *body)
    used = free_symbols(body) if symbols else []
    params = tuple(name for name in symbols if name in used or rng.random() < 0.1)
    namesake = swarm.definitions and scope.has(F.ODD_NAMES) and rng.random() < 0.3
    name = swarm.definitions[-1].name if namesake else swarm.namer.fresh("sub" if subcircuit else "g")
    swarm.definitions.append(Definition(name, width, body, params, num_bits))
    return swarm.definitions[-1]


def _reusable(scope: Scope) -> Definition | None:
    definition = scope.swarm.rng.choice(scope.swarm.definitions)
    if definition.num_qubits > scope.max_width or definition.num_bits > len(scope.bits):
        return None
    if scope.gates_only and (definition.num_bits or not all(isinstance(op, Gate | Call) for op in definition.body)):
        return None
    return definition if scope.spend_branchings(count_branchings(definition.body)) else None


def _call(scope: Scope) -> list[Op]:
    swarm, rng = scope.swarm, scope.swarm.rng
    definition = (_reusable(scope) if swarm.definitions and rng.random() < 0.55 else None) or _definition(scope)
    return [call_of(scope, definition)]


def call_of(scope: Scope, definition: Definition) -> Call:
    swarm, rng = scope.swarm, scope.swarm.rng
    modifiers: tuple[form.Modifier, ...] = ()
    width = definition.num_qubits
    if not unitaries.MODIFYING.isdisjoint(swarm.features) and not definition.num_bits and is_unitary(definition.body):
        modifiers, width = unitaries.draw_modifiers(scope, width)
    bits = tuple(rng.sample(scope.bits, definition.num_bits))
    scope.written.update(bits)
    params = tuple(scope.angle() for _ in definition.params)
    tags = unitaries.draw_tags(scope)
    return Call(definition, scope.pick_qubits(width), params, modifiers, bits, tags, swarm.style())


@dataclass(frozen=True)
class Statement:
    """Drawn in programs that have any of `features`. `draw` gives nothing where its `kind` cannot stand."""

    weight: float
    features: tuple[F, ...]
    kind: type
    draw: Callable[[Scope], list[Op]]
    nests: bool = False


STATEMENTS = (
    Statement(10, (), Gate, unitaries.gate),
    Statement(0.8, (), Gate, sandwich, nests=True),
    Statement(7, (F.LIBRARY, F.MATRIX_GATES), Gate, unitaries.library_object),
    Statement(1.5, (F.GLOBAL_PHASE,), Gate, unitaries.global_phase),
    Statement(5, (F.CUSTOM_GATES, F.SUBCIRCUITS), Call, _call, nests=True),
    Statement(4, (F.MID_MEASURE,), form.Measure, classical.measurement),
    Statement(2.5, (F.RESET,), form.Reset, _reset),
    Statement(2.5, (F.BARRIER,), form.Barrier, barrier),
    Statement(3, (F.DELAY,), form.Delay, delay),
    Statement(4, (F.ASSIGN,), form.Assign, classical.assignment),
    Statement(7, (F.IF,), form.If, lambda scope: control_flow.conditional(scope, draw_block), nests=True),
    Statement(4, (F.SWITCH,), form.Switch, lambda scope: control_flow.switch(scope, draw_block), nests=True),
    Statement(4, (F.FOR,), form.For, lambda scope: control_flow.for_loop(scope, draw_block), nests=True),
    Statement(
        4, (F.WHILE, F.REPEAT_UNTIL), form.While, lambda scope: control_flow.while_loop(scope, draw_block), nests=True
    ),
    Statement(8, (F.BREAK,), form.Break, control_flow.jump),
    Statement(3, (F.BOX,), Box, _box, nests=True),
    Statement(8, (F.MOMENTS,), Box, _moment),
)


@functools.lru_cache(maxsize=8192)
def _menu(features: frozenset[F], barred: tuple[type, ...], nests: bool) -> tuple[list[Statement], list[float]]:
    statements = [
        statement
        for statement in STATEMENTS
        if not statement.features or not features.isdisjoint(statement.features)
        if statement.kind not in barred and (nests or not statement.nests)
    ]
    return statements, list(itertools.accumulate(statement.weight for statement in statements))


_NOT_GATES = tuple(statement.kind for statement in STATEMENTS if statement.kind not in (Gate, Call))


def draw_block(scope: Scope, size: int) -> Block:
    """About `size` operations. One that holds others counts as two."""
    swarm, rng = scope.swarm, scope.swarm.rng
    barred: tuple[type, ...] = swarm.profile.unconditional if scope.conditional else ()
    if scope.gates_only:
        barred += _NOT_GATES
    elif scope.in_control_flow and not scope.has(F.NESTED_CONTROL):
        barred += _CONTROL_KINDS
    statements, weights = _menu(swarm.features, barred, scope.depth < _MAX_DEPTH)
    ops: list[Op] = []
    for _ in range(3 * size if statements else 0):
        earlier = rng.choice(ops[-3:]) if ops and rng.random() < 0.22 else None
        if isinstance(earlier, Gate | Call) and unitaries.is_repeatable(earlier):
            drawn: list[Op] = [unitaries.relative(scope, earlier)]
        else:
            drawn = rng.choices(statements, cum_weights=weights)[0].draw(scope)
        ops += drawn
        size -= len(drawn) + (bool(drawn) and isinstance(drawn[-1], (*_CONTROL_KINDS, Box)))
        if size <= 0:
            break
    return tuple(ops)
