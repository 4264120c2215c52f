"""The patterns that optimisers look for: one function and one entry of `PATTERNS` for each."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import pi

from qfuzz.generators import classical, unitaries
from qfuzz.generators.angles import partner, special_angle
from qfuzz.generators.identities import IDENTITIES
from qfuzz.generators.objects import control_values
from qfuzz.generators.scope import Scope
from qfuzz.program.expressions import arith, bits_in
from qfuzz.program.features import Feature as F
from qfuzz.program.form import Angle, Data, Gate, If, Op, Reset
from qfuzz.program.gates import GATES

# The gates that commute with a Pauli on one of their operands: a name, and after a colon that operand's place if not 0.
_COMMUTING = {
    "z": "z s sdg t tdg rz rz p u1 zpow cx cx cy cz cz:1 ch cp cp:1 crz crz:1 crx rzz rzx cs zzmax czpow ccx ccz cswap",
    "x": "x x sx sxdg rx rx v vdg xpow cx:1 cx:1 crx:1 csx:1 rxx rzx:1 xxpow cxpow:1 ccx:2",
    "y": "y y ry ry ypow cy:1 cry:1 ryy yypow",
}
_ROTATIONS = " ".join(name for name, spec in GATES.items() if spec.params in ("a", "as") and spec.num_qubits)
_TWO_QUBIT = " ".join(name for name, spec in GATES.items() if spec.num_qubits == 2) + " cx cx cz" * 6
_ONE_QUBIT = " ".join(name for name, spec in GATES.items() if spec.num_qubits == 1)
_ANY_GATE = " ".join(name for name, spec in GATES.items() if spec.num_qubits)


@functools.lru_cache(maxsize=1024)
def _choices(gates: frozenset[str], entries: str, width: int) -> list[tuple[str, int]]:
    parts = (entry.partition(":") for entry in entries.split())
    return [(name, int(place or 0)) for name, _, place in parts if name in gates and GATES[name].num_qubits <= width]


def _pick(scope: Scope, entries: str, on: int | None = None) -> list[Gate]:
    """One of the listed gates that the profile has, with the entry's operand on the given qubit."""
    choices = _choices(scope.swarm.profile.gates, entries, scope.max_width)
    if not choices:
        return []
    name, place = scope.swarm.rng.choice(choices)
    qubits = list(scope.pick_qubits(GATES[name].num_qubits))
    if on is not None:
        if on in qubits:
            qubits[qubits.index(on)] = qubits[place]
        qubits[place] = on
    params, tags = unitaries.draw_params(scope, name), unitaries.draw_tags(scope)
    return [Gate(name, tuple(qubits), params, tags=tags, style=scope.swarm.style())]


def _undone(scope: Scope, gates: Sequence[Gate]) -> list[Op]:
    return [unitaries.undoing(scope, gate) for gate in reversed(gates)]


def _commuting_run(scope: Scope, axis: str, qubit: int, count: int) -> list[Gate]:
    return [gate for _ in range(count) for gate in _pick(scope, _COMMUTING[axis], qubit)]


def _identity(scope: Scope) -> list[Op]:
    """One side of an identity, perhaps followed by the inverse of another."""
    rng = scope.swarm.rng
    identity = rng.choice([identity for identity in IDENTITIES if identity.num_qubits <= len(scope.qubits)])
    sides = identity.sides(scope.pick_qubits(identity.num_qubits), {"a": scope.angle(), "b": scope.angle()})
    first = max(rng.choices(sides, k=2), key=len)
    return [*first, *_undone(scope, rng.choice(sides))] if rng.random() < 0.35 else [*first]


def _cancellation_across_commuting_gates(scope: Scope) -> list[Op]:
    rng = scope.swarm.rng
    axis, qubit = rng.choice("zzxxy"), rng.choice(scope.qubits)
    outer = _commuting_run(scope, axis, qubit, 1)
    middle = _commuting_run(scope, axis, qubit, rng.randint(1, 3))
    return [*outer, *middle, *(unitaries.relative(scope, gate) for gate in outer)]


def _run_about_one_axis(scope: Scope) -> list[Op]:
    rng = scope.swarm.rng
    axis, qubit = rng.choice("zzxxy"), rng.choice(scope.qubits)
    alone = scope.inner(qubits=(qubit,))
    places = rng.choices((alone, alone, alone, scope), k=rng.randint(2, 7))
    return [gate for place in places for gate in _commuting_run(place, axis, qubit, 1)]


def _rotations_with_a_special_sum(scope: Scope) -> list[Op]:
    rng = scope.swarm.rng
    angles = [scope.angle() for _ in range(rng.choice((1, 1, 2, 3)))]
    angles.append(partner(rng, functools.reduce(lambda left, right: arith("+", left, right), angles)))
    gates = _pick(scope, _ROTATIONS + " rx ry rz p" * 4)
    return [replace(gate, params=(angle, *gate.params[1:])) for gate in gates for angle in angles]


def _euler_angles(scope: Scope) -> list[Op]:
    """A special middle angle makes the outer rotations merge."""
    rng, qubits = scope.swarm.rng, scope.pick_qubits(1)
    outer, middle = rng.sample(("rx", "ry", "rz"), 2)
    return [
        Gate(outer, qubits, (scope.angle(),)),
        Gate(middle, qubits, (special_angle(rng),)),
        Gate(rng.choice((outer, outer, "rz")), qubits, (scope.angle(),)),
    ]


def _phase_gadgets(scope: Scope) -> list[Op]:
    """Rotations about Pauli strings, each as a ladder or a fan of CX between changes of basis."""
    rng = scope.swarm.rng
    ops: list[Op] = []
    qubits = scope.pick_qubits(rng.randint(2, len(scope.qubits)))
    for _ in range(rng.choice((1, 1, 2))):
        qubits = qubits if rng.random() < 0.5 else scope.pick_qubits(len(qubits))
        bases = rng.choice((("",), ("", "h", "sx")))
        opening = [Gate(name, (qubit,)) for qubit in qubits if (name := rng.choice(bases))]
        pairs = itertools.pairwise(qubits) if rng.random() < 0.7 else [(qubit, qubits[-1]) for qubit in qubits[:-1]]
        opening += [Gate("cx", pair) for pair in pairs]
        ops += [*opening, *_pick(scope, "rz rz rz p t s", qubits[-1]), *_undone(scope, opening)]
    return ops


def _weyl_coordinates(scope: Scope) -> list[Angle]:
    """A vertex, or a point on an edge or a face of the chamber, or one of their mirror images."""
    rng, free = scope.swarm.rng, scope.angle()
    values = (0.0, 0.0, pi / 2, pi / 2, pi / 4, -pi / 2, pi, free, free, arith("neg", free), scope.angle())
    return rng.choices(values, k=3)


def _weyl_block(scope: Scope) -> list[Op]:
    rng, pair = scope.swarm.rng, scope.pick_qubits(2)
    (xx, yy, zz), (first, second) = _weyl_coordinates(scope), pair
    spellings: list[list[Gate]] = [
        [Gate("rxx", pair, (xx,)), Gate("ryy", pair, (yy,)), Gate("rzz", pair, (zz,))],
        [Gate("tk2", pair, (xx, yy, zz))],
        [Gate("xxpow", pair, (xx, 0.0)), Gate("yypow", pair, (yy, 0.0)), Gate("zzpow", pair, (zz, 0.0))],
    ]
    usable = [gates for gates in spellings if all(gate.name in scope.swarm.profile.gates for gate in gates)]
    with_cx = [Gate("cx", pair), Gate("rx", (first,), (xx,)), Gate("rz", (second,), (zz,)), Gate("cx", pair)]
    before, after = ([gate for qubit in pair for gate in _pick(scope, _ONE_QUBIT, qubit)] for _ in range(2))
    return [*before[: rng.randint(0, 2)], *rng.choice([*usable, with_cx]), *after[: rng.randint(0, 2)]]


def _run_on_one_pair(scope: Scope) -> list[Op]:
    rng, pair = scope.swarm.rng, scope.inner(qubits=scope.pick_qubits(2))
    kinds = rng.choices((_TWO_QUBIT, _TWO_QUBIT, "cx", "h s rz rx"), k=rng.randint(3, 7))
    return [gate for entries in kinds for gate in _pick(pair, entries)]


def _swap(scope: Scope) -> list[Gate]:
    pair = scope.pick_qubits(2)
    as_cx = [Gate("cx", pair), Gate("cx", pair[::-1]), Gate("cx", pair)]
    return as_cx if scope.swarm.rng.random() < 0.35 else [Gate("swap", pair)]


def _swaps_among_gates(scope: Scope) -> list[Op]:
    """Two swaps that share a qubit make a cycle, which tells a permutation from its inverse."""
    rng = scope.swarm.rng
    return [op for _ in range(rng.randint(1, 3)) for op in [*_swap(scope), *unitaries.gate(scope)[: rng.randint(0, 1)]]]


def _mirror(scope: Scope) -> list[Op]:
    rng = scope.swarm.rng
    gates = [op for _ in range(rng.randint(1, 4)) for op in unitaries.gate(scope) if isinstance(op, Gate)]
    return [*gates, *unitaries.gate(scope)[: rng.randint(0, 1)], *_undone(scope, gates)]


def _any_gate(scope: Scope) -> list[Gate]:
    """From the whole gate table, whatever the program's alphabet."""
    choices = _choices(scope.swarm.profile.gates, _ANY_GATE, scope.max_width)
    return [unitaries.named_gate(scope, scope.swarm.rng.choice(choices)[0])] if choices else []


def _crowded(scope: Scope) -> Scope:
    count = min(len(scope.qubits), scope.swarm.rng.choice((2, 2, 3)))
    return scope.inner(qubits=scope.pick_qubits(count))


def _many_kinds_of_gate(scope: Scope) -> list[Op]:
    """Tables of commutation and symmetry have an entry for each pair of kinds, so this meets many entries at once."""
    few = _crowded(scope)
    return [gate for _ in range(scope.swarm.rng.randint(6, 12)) for gate in _any_gate(few)]


def _conjugations(scope: Scope) -> list[Op]:
    """G · M · G⁻¹ for unrelated gates, which must mostly stay. M may be missing, and G⁻¹ turned round."""
    rng, few = scope.swarm.rng, _crowded(scope)
    ops: list[Op] = []
    for outer in [gate for _ in range(rng.randint(2, 4)) for gate in _any_gate(few)]:
        middle = _any_gate(few) if rng.random() < 0.65 else []
        turned = rng.random() < (0.15 if middle else 0.8)
        ops += [outer, *middle, unitaries.undoing(scope, replace(outer, qubits=outer.qubits[:: -1 if turned else 1]))]
    return ops


def _lookalikes_in_like_places(scope: Scope) -> list[Op]:
    """What is remembered about one library object must not be applied to another of the same name and angles."""
    drawn = unitaries.library_object(scope)
    if len(drawn) != 1 or not isinstance(first := drawn[0], Gate) or not unitaries.is_repeatable(first):
        return [*drawn, *unitaries.gate(scope), *unitaries.gate(scope)]
    outer = _commuting_run(scope, scope.swarm.rng.choice("zzx"), scope.swarm.rng.choice(first.qubits), 1)
    middles = (first, unitaries.lookalike(scope, first))
    return [op for middle in middles for op in (*outer, middle, *_undone(scope, outer))]


def _gates_that_borrow_qubits(scope: Scope) -> list[Op]:
    """Synthesis takes idle qubits as ancillas, and has to keep track of which of them are still zero."""
    rng = scope.swarm.rng
    ops: list[Op] = []
    for _ in range(rng.randint(2, 3)):
        qubits = scope.pick_qubits(rng.choice((4, 4, 4, 5)))
        ops += [Gate("h", (qubit,)) for qubit in qubits[:-1] if rng.random() < 0.9]
        if "mcx" in scope.swarm.profile.gates:
            ops.append(Gate("mcx", qubits, data=Data(values=control_values(rng, len(qubits) - 1))))
    return ops


def _measure(scope: Scope, qubit: int, bit: int) -> list[Op]:
    return [classical.measure_into(scope, (qubit,), (bit,))] if scope.spend_branchings(1) else []


def _before_measurement(scope: Scope) -> list[Op]:
    """Diagonal gates may go, and swaps and flips may become classical, but only where measurements follow."""
    rng = scope.swarm.rng
    gates = _pick(scope, rng.choice((_COMMUTING["z"], _COMMUTING["z"], "swap", "x y cx ccx swap")))
    qubits = [qubit for gate in gates for qubit in gate.qubits if rng.random() < 0.85]
    bits = rng.sample(scope.bits, len(scope.bits))
    return [*gates, *(op for qubit, bit in zip(qubits, bits, strict=False) for op in _measure(scope, qubit, bit))]


def _around_reset(scope: Scope) -> list[Op]:
    rng, qubit = scope.swarm.rng, scope.swarm.rng.choice(scope.qubits)
    ops: list[Op] = []
    for step in rng.choice(("rg", "gr", "rr", "rgr", "mr", "mr", "mgr", "rm", "rgm", "mrm", "mm", "mgm")):
        if step == "g":
            ops += _pick(scope, rng.choice((_COMMUTING["z"], "x x h swap cx:1")), qubit)
        elif step == "m":
            ops += _measure(scope, qubit, rng.choice(scope.bits))
        elif scope.spend_branchings(1):
            ops.append(Reset((qubit,)))
    return ops


def _hazard_on_a_bit(scope: Scope) -> list[Op]:
    """Reads and writes that only a bit keeps in order, since they are on different qubits."""
    rng, bit = scope.swarm.rng, scope.swarm.rng.choice(scope.bits)
    ops: list[Op] = []
    qubits = itertools.cycle(scope.pick_qubits(len(scope.qubits)))
    for step, qubit in zip(rng.choice(("wrw", "wwr", "wrwr", "wrrw", "ww", "wwrw")), qubits, strict=False):
        if step == "w":
            ops += [*_pick(scope, "h x ry sx", qubit)[: rng.randint(0, 1)], *_measure(scope, qubit, bit)]
        elif classical.can_read(scope):
            body = _pick(scope, "x h z rx cx:1", qubit)
            ops.append(If(classical.draw_condition(scope), tuple(body), (), scope.swarm.style()))
    return ops


def _like_gates_under_conditions(scope: Scope) -> list[Op]:
    """They merge only where the conditions are equal and no bit of theirs is written in between."""
    rng = scope.swarm.rng
    ops = classical.measurement(scope)
    if not classical.can_read(scope):
        return ops
    condition = classical.draw_condition(scope)
    draw = rng.choice((_run_about_one_axis, _rotations_with_a_special_sum, _mirror, _identity))
    for gate in draw(scope)[:5]:
        roll = rng.random()
        if roll < 0.2 and (bits := [bit for bit in bits_in(condition) if bit in scope.bits]):
            ops += _measure(scope, rng.choice(scope.qubits), rng.choice(bits))
        elif roll < 0.35:
            condition = classical.draw_condition(scope)
        ops.append(gate if roll > 0.85 else If(condition, (gate,), (), scope.swarm.style()))
    return ops


@dataclass(frozen=True)
class Pattern:
    weight: float
    draw: Callable[[Scope], list[Op]]
    min_qubits: int = 1
    features: frozenset[F] = frozenset()


_MEASURING = frozenset({F.MEASURE, F.MID_MEASURE, F.REWRITTEN_BITS})
PATTERNS = (
    Pattern(6, _identity),
    Pattern(4, _cancellation_across_commuting_gates),
    Pattern(3, _run_about_one_axis),
    Pattern(3, _rotations_with_a_special_sum),
    Pattern(1, _euler_angles),
    Pattern(2, _phase_gadgets, 2),
    Pattern(3, _weyl_block, 2),
    Pattern(2, _run_on_one_pair, 2),
    Pattern(2, _swaps_among_gates, 3),
    Pattern(2, _mirror),
    Pattern(4, _many_kinds_of_gate, 2),
    Pattern(4, _conjugations, 2),
    Pattern(3, _lookalikes_in_like_places, 2, frozenset({F.LIBRARY})),
    Pattern(1.5, _gates_that_borrow_qubits, 7, frozenset({F.LIBRARY, F.WIDE_GATES})),
    Pattern(3, _before_measurement, 2, frozenset({F.MEASURE})),
    Pattern(2, _around_reset, 1, _MEASURING | {F.RESET}),
    Pattern(2, _hazard_on_a_bit, 2, _MEASURING | {F.IF}),
    Pattern(3, _like_gates_under_conditions, 1, _MEASURING | {F.IF}),
)
