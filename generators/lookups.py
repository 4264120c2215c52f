"""Patterns for what compilers look up: tables with an entry for each pair of gates, and caches.

One wrong entry among thousands is met only by chance, so each pattern tries many at once.
"""

from __future__ import annotations

from dataclasses import replace

from qfuzz.generators import unitaries
from qfuzz.generators.angles import generic_angle, special_angle
from qfuzz.generators.objects import RECIPES
from qfuzz.generators.picking import commuting_run, pick, undone, usable
from qfuzz.generators.scope import Scope
from qfuzz.program.features import Feature as F
from qfuzz.program.form import Control, Gate, Op
from qfuzz.program.gates import GATES
from qfuzz.program.library import LIBRARY

_ANY_GATE = " ".join(name for name, spec in GATES.items() if spec.num_qubits)
_WITH_ANGLES = [
    " ".join(name for name, spec in GATES.items() if spec.params and spec.num_qubits == width) for width in (1, 2, 2, 2)
]
# Their name and angles do not tell which operator they are.
_WITH_HIDDEN_DATA = tuple(name for name in RECIPES if LIBRARY[name].num_params)


def _any_gate(scope: Scope, *, fixed: bool = False) -> list[Gate]:
    """Mostly one on two qubits, since these fill most of a table. A `fixed` one has no angle."""
    rng = scope.swarm.rng
    names = [name for name, _ in usable(scope.swarm.profile.gates, _ANY_GATE, scope.max_width)]
    names = [name for name in names if not (fixed and GATES[name].params)] or names
    pairs = [name for name in names if GATES[name].num_qubits == 2]
    # With an open control, these may be looked up under the name of their closed form.
    controllable = [name for name in names if f"c{name}" in pairs]
    if controllable and scope.has(F.OPEN_CONTROL) and rng.random() < 0.7:
        name = rng.choice(controllable)
        params, control = unitaries.draw_params(scope, name), Control((int(rng.random() < 0.25),))
        return [Gate(name, scope.pick_qubits(2), params, (control,), style=scope.swarm.style())]
    names = pairs if pairs and rng.random() < 0.5 else names
    return [unitaries.named_gate(scope, rng.choice(names))] if names else []


def _crowded(scope: Scope) -> Scope:
    count = min(len(scope.qubits), scope.swarm.rng.choice((2, 2, 2, 3)))
    return scope.inner(qubits=scope.pick_qubits(count))


def many_kinds_of_gate(scope: Scope) -> list[Op]:
    few = _crowded(scope)
    return [gate for _ in range(scope.swarm.rng.randint(6, 12)) for gate in _any_gate(few)]


def conjugations(scope: Scope) -> list[Op]:
    """G · M · G⁻¹ for unrelated gates, which must mostly stay. M may be missing, and G⁻¹ turned round."""
    rng, few = scope.swarm.rng, _crowded(scope)
    ops: list[Op] = []
    for outer in [gate for _ in range(rng.randint(4, 14)) for gate in _any_gate(few, fixed=rng.random() < 0.5)]:
        middle = _any_gate(few) if rng.random() < 0.8 else []
        turned = rng.random() < (0.1 if middle else 0.8)
        ops += [outer, *middle, unitaries.undoing(scope, replace(outer, qubits=outer.qubits[:: -1 if turned else 1]))]
    return ops


def rotations_before_special_gates(scope: Scope) -> list[Op]:
    """Passes push a rotation through the gates after it, by rules with a case for each gate at its special angles."""
    rng, few = scope.swarm.rng, _crowded(scope)
    axis, ops = rng.choice("zzzxy"), list[Op]()
    for gate in [gate for _ in range(rng.randint(4, 10)) for gate in pick(few, rng.choice(_WITH_ANGLES))]:
        kinds = zip(GATES[gate.name].params, gate.params, strict=True)
        params = tuple(special_angle(rng) if kind == "a" and rng.random() < 0.85 else own for kind, own in kinds)
        angle = generic_angle(rng) if rng.random() < 0.7 else special_angle(rng)
        ops += [Gate(f"r{axis}", (rng.choice(gate.qubits),), (angle,)), replace(gate, params=params)]
    return ops


def lookalikes_in_like_places(scope: Scope) -> list[Op]:
    """What is remembered about one library object must not be applied to another of the same name and angles."""
    swarm, rng = scope.swarm, scope.swarm.rng
    hiding = [name for name in _WITH_HIDDEN_DATA if name in swarm.profile.gates]
    weights = [RECIPES[name].weight for name in hiding]
    drawn = unitaries.library_object(scope, *(rng.choices(hiding, weights) if hiding and rng.random() < 0.6 else ()))
    if len(drawn) != 1 or not isinstance(first := drawn[0], Gate) or not unitaries.is_repeatable(first):
        return [*drawn, *unitaries.gate(scope), *unitaries.gate(scope)]
    outer = commuting_run(scope, rng.choice("zzx"), rng.choice(first.qubits), 1)
    middles = (first, *(unitaries.lookalike(scope, first) for _ in range(rng.randint(1, 3))))
    # The gates in between keep each inverse from simply cancelling the next opening gate.
    return [op for middle in middles for op in (*outer, middle, *undone(scope, outer), *unitaries.gate(scope))]
