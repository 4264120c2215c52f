"""Drawing gates and library objects, with their modifiers, and the neighbours that relate to them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from qfuzz.generators.angles import partner
from qfuzz.generators.objects import PARTIAL, PHASELESS, RECIPES, control_values
from qfuzz.generators.scope import Scope
from qfuzz.program.features import Feature as F
from qfuzz.program.form import Angle, Call, Control, Data, Gate, Inverse, Modifier, Op, Power, Reset
from qfuzz.program.gates import GATES
from qfuzz.program.inverses import inverse_of
from qfuzz.program.library import LIBRARY
from qfuzz.program.walk import is_unitary, num_controls, qubits_of

MODIFYING = frozenset({F.CONTROL, F.INVERSE, F.POWER, F.FRACTIONAL_POWER})
# These turn a gate's phase into something that can be observed.
_PHASE_REVEALING = frozenset({F.CONTROL, F.FRACTIONAL_POWER})
_SHIFTS = (0.0, 0.0, 0.0, 0.0, -0.5, -0.5, 0.5, 1.0, -1.0, 0.25, 0.3)
_TAGS = ("keep", "keep", "mark")


def draw_params(scope: Scope, name: str) -> tuple[Angle, ...]:
    kinds = GATES[name].params if name in GATES else "a" * LIBRARY[name].num_params
    return tuple([scope.angle() if kind == "a" else scope.swarm.rng.choice(_SHIFTS) for kind in kinds])


def draw_tags(scope: Scope) -> tuple[str, ...]:
    return (scope.swarm.rng.choice(_TAGS),) if scope.has(F.TAGS) and scope.swarm.rng.random() < 0.35 else ()


def draw_modifiers(scope: Scope, width: int, has_phase: bool = True) -> tuple[tuple[Modifier, ...], int]:
    """Modifiers for an operation on `width` qubits, and its width with them."""
    rng = scope.swarm.rng
    if MODIFYING.isdisjoint(scope.swarm.features) or rng.random() < 0.45:
        return (), width
    modifiers: list[Modifier] = []
    is_mixed = len(MODIFYING & scope.swarm.features) > 1
    for _ in range(rng.choice((1, 1, 2, 2, 3, 3, 4, 5) if is_mixed else (1, 1, 1, 2, 2, 3))):
        options: list[Modifier] = [Inverse()] if scope.has(F.INVERSE) else []
        spare = min(scope.max_width, 5) - width
        if scope.has(F.CONTROL) and has_phase and spare > 0:
            count = min(spare, rng.choice((1, 1, 1, 2, 2, 3)))
            options += [Control(tuple(control_values(rng, count) if scope.has(F.OPEN_CONTROL) else [1] * count))] * 2
        if scope.has(F.POWER):
            repeats = math.prod(abs(one.exponent) for one in modifiers if isinstance(one, Power))
            options.append(Power(float(rng.choice((2, 2, 3, -1, -2, 0, 1, 4) if repeats < 6 else (-1, 1)))))
        if scope.has(F.FRACTIONAL_POWER) and has_phase:
            options.append(Power(rng.choice((0.5, 0.5, -0.5, 0.25, 1.5, 1 / 3, -0.7, -1.5))))
        if options:
            modifiers.append(modifier := rng.choice(options))
            width += len(modifier.values) if isinstance(modifier, Control) else 0
    return tuple(modifiers), width


def named_gate(scope: Scope, name: str) -> Gate:
    modifiers, width = draw_modifiers(scope, GATES[name].num_qubits)
    params = draw_params(scope, name) if GATES[name].params else ()
    tags = draw_tags(scope) if width else ()
    return Gate(name, scope.pick_qubits(width), params, modifiers, tags=tags, style=scope.swarm.style())


def gate(scope: Scope) -> list[Op]:
    room = len(scope.qubits)
    names = scope.swarm.alphabet
    if room < scope.swarm.num_qubits:
        names = [name for name in names if GATES[name].num_qubits <= room]
    return [named_gate(scope, scope.swarm.rng.choice(names))] if names else []


def global_phase(scope: Scope) -> list[Op]:
    return [named_gate(scope, "gphase")] if "gphase" in scope.swarm.profile.gates else []


def _object_width(scope: Scope, name: str) -> int:
    recipe = RECIPES[name]
    widths = [
        width for width in recipe.widths + recipe.larger * scope.swarm.has_larger_objects if width <= scope.max_width
    ]
    if widths and widths[-1] in recipe.larger and scope.swarm.has_larger_objects:
        return widths[-1]
    return max(scope.swarm.rng.choices(widths, k=2)) if widths else 0


def _object(scope: Scope, name: str, width: int, modifiers: tuple[Modifier, ...], qubits: tuple[int, ...]) -> Gate:
    data = Data(RECIPES[name].data(scope.swarm.rng, width))
    return Gate(name, qubits, draw_params(scope, name), modifiers, data, draw_tags(scope), scope.swarm.style())


def library_object(scope: Scope, name: str | None = None) -> list[Op]:
    """Without a name, one of the program's own objects."""
    swarm = scope.swarm
    name = name or (swarm.rng.choice(swarm.objects) if swarm.objects else None)
    if name is None or not (width := _object_width(scope, name)):
        return []
    if name in PHASELESS and scope.in_definition and not _PHASE_REVEALING.isdisjoint(swarm.features):
        return []
    if scope.gates_only and (name in PARTIAL or name == "initialize"):
        return []
    if name in PARTIAL:
        return _after_reset(scope, name, width)
    if name == "initialize":
        return [_object(scope, name, width, (), scope.pick_qubits(width))] if scope.spend_branchings(width) else []
    is_usual = width in RECIPES[name].widths  # a compiler takes the matrix of a power
    modifiers, total = draw_modifiers(scope, width, name not in PHASELESS) if is_usual else ((), width)
    return [_object(scope, name, width, modifiers, scope.pick_qubits(total))]


def _perhaps_undone(scope: Scope, partial: Gate) -> list[Op]:
    undone = scope.has(F.INVERSE) and scope.swarm.rng.random() < 0.5
    return [partial, replace(partial, modifiers=(Inverse(),))] if undone else [partial]


def _after_reset(scope: Scope, name: str, width: int) -> list[Op]:
    zeroed = LIBRARY[name].zeroed(width)
    if not scope.has(F.RESET) or not scope.spend_branchings(len(zeroed)):
        return []
    partial = _object(scope, name, width, (), scope.pick_qubits(width))
    return [*(Reset((partial.qubits[place],)) for place in zeroed), *_perhaps_undone(scope, partial)]


def opening_objects(scope: Scope) -> list[Op]:
    """The program's partial objects, while the operands that they need in zero are still untouched."""
    ops: list[Op] = []
    for name in scope.swarm.objects:
        if name in PARTIAL and (width := _object_width(scope, name)):
            partial = _object(scope, name, width, (), scope.pick_qubits(width))
            zeroed = {partial.qubits[place] for place in LIBRARY[name].zeroed(width)}
            if zeroed.isdisjoint(qubits_of(ops)):
                others = [qubit for qubit in scope.qubits if qubit not in zeroed]
                if others and scope.swarm.rng.random() < 0.5:
                    ops += gate(scope.inner(qubits=others))
                ops += _perhaps_undone(scope, partial)
    return ops


def stirred(scope: Scope, body: Sequence[Op]) -> list[Op]:
    """Rotations that take the body's qubits to a generic state, but for those that it needs in zero.

    A pass that may assume zeros is judged on that input alone, where a control or an adder does nothing.
    """
    rng = scope.swarm.rng
    names = [name for name in ("ry", "rx") if name in scope.swarm.profile.gates]
    partials = [op for op in body if isinstance(op, Gate) and op.name in PARTIAL]
    zeroed = {op.qubits[place] for op in partials for place in LIBRARY[op.name].zeroed(len(op.qubits))}
    qubits = sorted(qubits_of(body) - zeroed) if names else []
    return [Gate(rng.choice(names), (qubit,), (round(rng.uniform(1, 2.2), 2),)) for qubit in qubits]


def is_repeatable(op: Op) -> bool:
    """Whether the operation is a unitary on every input, so that a relative of it may stand anywhere."""
    if isinstance(op, Gate):
        return op.name not in PARTIAL and op.name != "initialize"
    return isinstance(op, Call) and not op.bits and is_unitary([op])


def undoing(scope: Scope, op: Gate | Call) -> Gate | Call:
    """The inverse, or the operation again where the program has no way to write that."""
    inverse = inverse_of(op) if isinstance(op, Gate) else None
    if inverse is not None and inverse.name not in scope.swarm.profile.gates:
        inverse = None
    if scope.has(F.INVERSE) and (inverse is None or scope.swarm.rng.random() < 0.5):
        return replace(op, modifiers=(Inverse(), *op.modifiers))
    return inverse or op


def lookalike(scope: Scope, op: Gate) -> Gate:
    """The library object with other data, which a cache or a comparison by name and angles takes for the same."""
    return replace(op, data=Data(RECIPES[op.name].data(scope.swarm.rng, len(op.qubits) - num_controls(op))))


def sibling(scope: Scope, op: Gate) -> Gate:
    """A gate of the alphabet on the same qubits and under the same modifiers."""
    names = [name for name in scope.swarm.alphabet if GATES[name].num_qubits == GATES[op.name].num_qubits]
    name = scope.swarm.rng.choice(names or [op.name])
    return replace(op, name=name, params=draw_params(scope, name))


def _moved(scope: Scope, qubits: tuple[int, ...]) -> tuple[int, ...]:
    """The operands in another order, or with one of them left for another qubit."""
    rng = scope.swarm.rng
    others = [qubit for qubit in scope.qubits if qubit not in qubits]
    if others and rng.random() < 0.3:
        place, other = rng.randrange(len(qubits)), rng.choice(others)
        return rng.choice(((*qubits[:place], other, *qubits[place + 1 :]), (*qubits[1:], other)))
    return qubits[::-1] if rng.random() < 0.6 else tuple(rng.sample(qubits, len(qubits)))


def relative(scope: Scope, op: Gate | Call) -> Gate | Call:
    """An operation that cancels or merges with this one, or looks as if it might."""
    rng = scope.swarm.rng
    roll = rng.random()
    if roll < 0.35:
        op = undoing(scope, op)
    elif roll > 0.7 and isinstance(op, Gate) and op.name in scope.swarm.objects:
        op = lookalike(scope, op)
    elif roll < 0.8 and op.params:
        first = partner(rng, op.params[0]) if roll < 0.6 else scope.angle()
        op = replace(op, params=(first, *op.params[1:]))
    elif roll > 0.9 and isinstance(op, Gate) and op.name in GATES:
        op = sibling(scope, op)
    if len(op.qubits) > 1 and rng.random() < 0.4:
        op = replace(op, qubits=_moved(scope, op.qubits))
    if len(op.modifiers) > 1 and rng.random() < 0.3:
        op = replace(op, modifiers=tuple(rng.sample(op.modifiers, len(op.modifiers))))
    if op.modifiers and isinstance(op.modifiers[0], Control) and scope.has(F.OPEN_CONTROL) and rng.random() < 0.3:
        other = Control(tuple(control_values(rng, len(op.modifiers[0].values))))
        op = replace(op, modifiers=(other, *op.modifiers[1:]))
    return op
