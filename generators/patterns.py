"""The patterns that optimisers look for: one function and one entry of `PATTERNS` for each."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable
from dataclasses import dataclass, replace
from math import pi

from qfuzz.generators import classical, lookups, statements, unitaries
from qfuzz.generators.angles import partner, special_angle
from qfuzz.generators.identities import IDENTITIES
from qfuzz.generators.objects import control_values
from qfuzz.generators.picking import COMMUTING, commuting_run, pick, undone
from qfuzz.generators.scope import Scope
from qfuzz.program.expressions import arith
from qfuzz.program.features import Feature as F
from qfuzz.program.form import Angle, Data, Gate, If, Op, Reset
from qfuzz.program.gates import GATES

_ROTATIONS = " ".join(name for name, spec in GATES.items() if spec.params in ("a", "as") and spec.num_qubits)
_TWO_QUBIT = " ".join(name for name, spec in GATES.items() if spec.num_qubits == 2) + " cx cx cz" * 6
_ONE_QUBIT = " ".join(name for name, spec in GATES.items() if spec.num_qubits == 1)


def _identity(scope: Scope) -> list[Op]:
    """One side of an identity, perhaps followed by the inverse of another."""
    rng = scope.swarm.rng
    identity = rng.choice([identity for identity in IDENTITIES if identity.num_qubits <= len(scope.qubits)])
    sides = identity.sides(scope.pick_qubits(identity.num_qubits), {"a": scope.angle(), "b": scope.angle()})
    first = max(rng.choices(sides, k=2), key=len)
    return [*first, *undone(scope, rng.choice(sides))] if rng.random() < 0.35 else [*first]


def _cancellation_across_commuting_gates(scope: Scope) -> list[Op]:
    rng = scope.swarm.rng
    axis, qubit = rng.choice("zzxxy"), rng.choice(scope.qubits)
    outer = commuting_run(scope, axis, qubit, 1)
    middle = commuting_run(scope, axis, qubit, rng.randint(1, 3))
    return [*outer, *middle, *(unitaries.relative(scope, gate) for gate in outer)]


def _run_about_one_axis(scope: Scope) -> list[Op]:
    rng = scope.swarm.rng
    axis, qubit = rng.choice("zzxxy"), rng.choice(scope.qubits)
    alone = scope.inner(qubits=(qubit,))
    places = rng.choices((alone, alone, alone, scope), k=rng.randint(2, 7))
    return [gate for place in places for gate in commuting_run(place, axis, qubit, 1)]


def _rotations_with_a_special_sum(scope: Scope) -> list[Op]:
    rng = scope.swarm.rng
    angles = [scope.angle() for _ in range(rng.choice((1, 1, 2, 3)))]
    angles.append(partner(rng, functools.reduce(lambda left, right: arith("+", left, right), angles)))
    gates = pick(scope, _ROTATIONS + " rx ry rz p" * 4)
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
        ops += [*opening, *pick(scope, "rz rz rz p t s", qubits[-1]), *undone(scope, opening)]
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
    before, after = ([gate for qubit in pair for gate in pick(scope, _ONE_QUBIT, qubit)] for _ in range(2))
    return [*before[: rng.randint(0, 2)], *rng.choice([*usable, with_cx]), *after[: rng.randint(0, 2)]]


def _run_on_one_pair(scope: Scope) -> list[Op]:
    rng, pair = scope.swarm.rng, scope.inner(qubits=scope.pick_qubits(2))
    kinds = rng.choices((_TWO_QUBIT, _TWO_QUBIT, "cx", "h s rz rx"), k=rng.randint(3, 7))
    return [gate for entries in kinds for gate in pick(pair, entries)]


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
    return [*gates, *unitaries.gate(scope)[: rng.randint(0, 1)], *undone(scope, gates)]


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
    gates = pick(scope, rng.choice((COMMUTING["z"], COMMUTING["z"], "swap", "x y cx ccx swap")))
    qubits = [qubit for gate in gates for qubit in gate.qubits if rng.random() < 0.85]
    bits = rng.sample(scope.bits, len(scope.bits))
    return [*gates, *(op for qubit, bit in zip(qubits, bits, strict=False) for op in _measure(scope, qubit, bit))]


def _around_reset(scope: Scope) -> list[Op]:
    rng, qubit = scope.swarm.rng, scope.swarm.rng.choice(scope.qubits)
    ops: list[Op] = []
    for step in rng.choice(("rg", "gr", "rr", "rgr", "mr", "mr", "mgr", "rm", "rgm", "mrm", "mm", "mgm", "gmm")):
        if step == "g":
            ops += pick(scope, rng.choice((COMMUTING["z"], "x x h swap cx:1")), qubit)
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
            ops += [*pick(scope, "h x ry sx", qubit)[: rng.randint(0, 1)], *_measure(scope, qubit, bit)]
        elif classical.can_read(scope):
            body = pick(scope, "x h z rx cx:1", qubit)
            ops.append(If(classical.draw_condition(scope), tuple(body), (), scope.swarm.style()))
    return ops


def _neighbours(scope: Scope) -> list[Op]:
    """Gates, objects or calls, each a relative of the one before."""
    ops = statements.operation(scope)
    for _ in range(scope.swarm.rng.randint(1, 3) if ops else 0):
        ops.append(unitaries.relative(scope, ops[-1]))
    return [*ops]


@dataclass(frozen=True)
class Pattern:
    weight: float
    draw: Callable[[Scope], list[Op]]
    min_qubits: int = 1
    features: frozenset[F] = frozenset()

    @property
    def fits_frames(self) -> bool:
        return F.MEASURE not in self.features and self.min_qubits <= 3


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
    Pattern(1, statements.sandwich),
    Pattern(1, _neighbours, 2),
    Pattern(2, _neighbours, 2, frozenset({F.LIBRARY})),
    Pattern(0.5, _neighbours, 2, frozenset({F.MATRIX_GATES})),
    Pattern(1, _neighbours, 2, frozenset({F.CUSTOM_GATES})),
    Pattern(1, _neighbours, 3, frozenset({F.CONTROL, F.OPEN_CONTROL, F.INVERSE})),
    Pattern(4, lookups.many_kinds_of_gate, 2),
    Pattern(5, lookups.rotations_before_special_gates, 2),
    Pattern(6, lookups.conjugations, 2),
    Pattern(2, lookups.conjugations, 2, frozenset({F.CONTROL, F.OPEN_CONTROL})),
    Pattern(3, lookups.lookalikes_in_like_places, 2, frozenset({F.LIBRARY})),
    Pattern(1.5, _gates_that_borrow_qubits, 7, frozenset({F.LIBRARY, F.WIDE_GATES})),
    Pattern(3, _before_measurement, 2, frozenset({F.MEASURE})),
    Pattern(2, _around_reset, 1, _MEASURING | {F.RESET}),
    Pattern(2, _hazard_on_a_bit, 2, _MEASURING | {F.IF}),
)
