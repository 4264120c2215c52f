"""Unoptimisation: rewrites that a good optimiser has to see through."""

from __future__ import annotations

import itertools
import random
from dataclasses import replace
from math import pi

from qfuzz.generators.angles import Palette
from qfuzz.generators.objects import PARTIAL
from qfuzz.program.expressions import arith
from qfuzz.program.features import Profile
from qfuzz.program.form import Block, Call, Data, Gate, Op, Program
from qfuzz.program.gates import GATES, Matrix
from qfuzz.program.library import embed, flat
from qfuzz.program.qasm import Unwritable
from qfuzz.program.qasm.constructions import construction
from qfuzz.program.qasm.recipes import recipe
from qfuzz.program.walk import inline, num_controls, qubits_of
from qfuzz.transforms import algebra
from qfuzz.transforms.algebra import are_equal, is_numeric, is_plain, matrix_of, pauli_gates
from qfuzz.transforms.base import UP_TO_PHASE, Family, Rewritten
from qfuzz.transforms.editing import Edit, Site, edit_somewhere, has_fractional_power, undone

FAMILY = Family("unoptimisation")
FURTHEST_MOVE = 8  # operations
WIDEST_OBJECT = 4  # qubits; the constructions of some grow exponentially
_PRIMITIVE = frozenset({"gphase", "ry", "x", "initialize"})
_TWO_TURNS = Gate("rz", (0,), (0.3,)), Gate("rz", (0,), (pi / 2,))


def _is_rotation(op: Op | None) -> bool:
    return isinstance(op, Gate) and algebra.is_rotation(op.name) and not has_fractional_power(op)


@FAMILY.add("two gates that share a qubit and commute", weight=2)
def commute(program: Program, rng: random.Random, profile: Profile) -> Rewritten:
    """Moves a gate past a later one that it commutes with."""

    def rule(site: Site) -> Edit | None:
        gate, *later = site.run(lambda op: isinstance(op, Gate), FURTHEST_MOVE)
        assert isinstance(gate, Gate)
        for distance, other in enumerate(later, start=1):
            if qubits_of([other]).intersection(gate.qubits):
                passes = is_plain(other) and other != gate and algebra.commute(gate, other)
                return Edit([*later[:distance], gate], distance + 1) if passes else None
        return None

    return edit_somewhere(program, rng, rule, is_plain)


@FAMILY.add("a rotation", weight=1.5)
def split_rotation(program: Program, rng: random.Random, profile: Profile) -> Rewritten:
    """Writes a rotation as two whose angles add up."""

    def rule(site: Site) -> Edit:
        gate, part = site.op, Palette(rng).draw()
        assert isinstance(gate, Gate)
        angle, *others = gate.params
        return Edit([replace(gate, params=(piece, *others)) for piece in (part, arith("-", angle, part))])

    return edit_somewhere(program, rng, rule, _is_rotation)


@FAMILY.add("two like rotations with nothing between them on their qubits", pattern=_TWO_TURNS)
def merge_rotations(program: Program, rng: random.Random, profile: Profile) -> Rewritten:
    """Writes two rotations as one."""

    def rule(site: Site) -> Edit | None:
        gate, *later = site.run(lambda op: isinstance(op, Gate), FURTHEST_MOVE)
        assert isinstance(gate, Gate)
        for distance, other in enumerate(later):
            assert isinstance(other, Gate)
            if replace(other, params=other.params[1:], style=0) == replace(gate, params=gate.params[1:], style=0):
                merged = replace(gate, params=(arith("+", gate.params[0], other.params[0]), *gate.params[1:]))
                return Edit([merged, *later[:distance]], distance + 2)
            if set(other.qubits).intersection(gate.qubits):
                break
        return None

    return edit_somewhere(program, rng, rule, _is_rotation)


@FAMILY.add("a gate with an angle", "same; up to phase after half a period", weight=1.5)
def shift_by_period(program: Program, rng: random.Random, profile: Profile) -> Rewritten:
    """Adds a multiple of 2π to an angle."""

    def rule(site: Site) -> Edit | None:
        gate = site.op
        assert isinstance(gate, Gate)
        spec, values = GATES[gate.name], list(map(algebra.stand_in, gate.params))
        at = rng.choice([place for place, kind in enumerate(spec.params) if kind == "a"])
        for turns in rng.sample((1, -1, 2, -2, 4), 5):
            before, shift = spec.matrix(*values), 2 * pi * turns
            after = spec.matrix(*values[:at], values[at] + shift, *values[at + 1 :])
            exact = are_equal(before, after)
            if exact or (not num_controls(gate) and algebra.are_equal_up_to_phase(before, after)):
                params = (*gate.params[:at], arith("+", gate.params[at], shift), *gate.params[at + 1 :])
                return Edit([replace(gate, params=params)], phase=exact)
        return None

    def has_angle(op: Op | None) -> bool:
        return isinstance(op, Gate) and op.name in GATES and bool(op.params) and not has_fractional_power(op)

    return edit_somewhere(program, rng, rule, has_angle)


def simpler_gates(gate: Gate) -> Block | None:
    """One step of decomposition, global phase included; None where there is none."""
    width = len(gate.qubits) - num_controls(gate)
    if gate.name in _PRIMITIVE or gate.name in PARTIAL or has_fractional_power(gate):
        return None
    if gate.name not in GATES and width > WIDEST_OBJECT:
        return None
    try:
        definition = recipe(gate.name) if gate.name in GATES else construction(gate.name, width, gate.data)
    except Unwritable:
        return None
    return inline(Call(definition, gate.qubits, gate.params, gate.modifiers))


@FAMILY.add("a gate or library object with a definition", weight=2)
def decompose(program: Program, rng: random.Random, profile: Profile) -> Rewritten:
    """Replaces a gate by its definition in simpler gates."""

    def rule(site: Site) -> Edit | None:
        assert isinstance(site.op, Gate)
        ops = simpler_gates(site.op)
        return None if ops is None else Edit(ops)

    return edit_somewhere(program, rng, rule, lambda op: isinstance(op, Gate))


@FAMILY.add("two numeric gates in a row on at most two qubits", weight=1.5)
def resynthesise_block(program: Program, rng: random.Random, profile: Profile) -> Rewritten:
    """Replaces a block by its matrix, its Euler angles or its cosine-sine decomposition."""

    def rule(site: Site) -> Edit | None:
        gates: list[Gate] = []
        for gate in site.block[site.index : site.index + rng.randint(2, 6)]:
            if not is_plain(gate) or not is_numeric(gate) or len(qubits_of([*gates, gate])) > 2:
                break
            gates.append(gate)
        if len(gates) < 2:
            return None
        qubits = tuple(rng.sample(sorted(qubits_of(gates)), len(qubits_of(gates))))
        matrix = algebra.product_of(gates, qubits)
        whole = Gate("unitary", qubits, data=Data(matrix=flat(matrix)))
        if "unitary" in profile.gates and rng.random() < 0.5:
            return Edit([whole], len(gates))
        return Edit(_cosine_sine(matrix, qubits) if len(qubits) == 2 else simpler_gates(whole) or (), len(gates))

    return edit_somewhere(program, rng, rule, is_plain)


def _cosine_sine(matrix: Matrix, qubits: tuple[int, ...]) -> list[Gate]:
    from scipy.linalg import cossin

    last, angles, first = cossin(matrix, p=2, q=2, separate=True)
    return [
        Gate("multiplexor", qubits, data=Data(matrices=[flat(block) for block in first])),
        Gate("multiplexed_rotation", qubits[::-1], data=Data(axis="y", angles=(2 * angles).tolist())),
        Gate("multiplexor", qubits, data=Data(matrices=[flat(block) for block in last])),
    ]


@FAMILY.add("a gate on one or two qubits", weight=1.5)
def conjugate_by_clifford(program: Program, rng: random.Random, profile: Profile) -> Rewritten:
    """Replaces G by C, then C·G·C⁻¹ as one gate, then C⁻¹."""

    def rule(site: Site) -> Edit | None:
        gate = site.op
        assert isinstance(gate, Gate)
        names = ("h", "s", "sdg", "sx", "x", "y", "z", *("cx", "cx", "cz", "swap") * (len(gate.qubits) - 1))
        clifford = [
            Gate(name, tuple(rng.sample(gate.qubits, GATES[name].num_qubits)))
            for name in rng.choices(names, k=rng.randint(1, 2))
        ]
        outer = algebra.product_of(clifford, gate.qubits)
        image = _as_gate(outer @ matrix_of(gate) @ outer.conj().T, gate, profile)
        return None if image is None else Edit([*clifford, image, *undone(clifford)])

    return edit_somewhere(program, rng, rule, lambda op: is_plain(op) and len(op.qubits) <= 2)


def _as_gate(matrix: Matrix, like: Gate, profile: Profile) -> Gate | None:
    """A named gate with the angles of `like`, the first perhaps negated, or else a matrix gate."""
    values, width = list(map(algebra.stand_in, like.params)), len(like.qubits)
    shape = width, GATES[like.name].params
    specs = [spec for spec in GATES.values() if (spec.num_qubits, spec.params) == shape and spec.name in profile.gates]
    for qubits in itertools.permutations(like.qubits):
        wanted = embed(matrix, [qubits.index(qubit) for qubit in like.qubits], width)
        for spec in specs:
            if are_equal(spec.matrix(*values), wanted):
                return Gate(spec.name, qubits, like.params)
            if values and are_equal(spec.matrix(-values[0], *values[1:]), wanted):
                return Gate(spec.name, qubits, (arith("neg", like.params[0]), *like.params[1:]))
    return Gate("unitary", like.qubits, data=Data(matrix=flat(matrix))) if is_numeric(like) else None


@FAMILY.add("a gate that turns some Pauli string into one", UP_TO_PHASE, weight=1.5)
def pauli_twirl(program: Program, rng: random.Random, profile: Profile) -> Rewritten:
    """Puts Paulis before a gate, and those that undo them after it."""

    def rule(site: Site) -> Edit | None:
        gate = site.op
        assert isinstance(gate, Gate)
        if not (images := algebra.pauli_images(gate)):
            return None
        before, after, negated = rng.choice(images)
        return Edit([*pauli_gates(before, gate.qubits), gate, *pauli_gates(after, gate.qubits)], phase=not negated)

    return edit_somewhere(program, rng, rule, is_plain)
