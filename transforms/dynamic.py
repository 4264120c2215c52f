"""Changes of structure that add or move measurements and control flow."""

from __future__ import annotations

import random
from dataclasses import replace

from qfuzz.program.expressions import as_equality, equals
from qfuzz.program.features import Feature, Profile
from qfuzz.program.form import Control, For, Gate, If, Measure, Op, Program, Reset, While
from qfuzz.program.gates import GATES
from qfuzz.program.walk import bits_of, qubits_of, remap
from qfuzz.transforms.algebra import is_plain, pauli_gates, pauli_images
from qfuzz.transforms.base import UP_TO_PHASE, Family, Rewritten
from qfuzz.transforms.editing import Edit, Site, edit_somewhere, jumps, random_gates, with_bit, with_qubits
from qfuzz.transforms.relation import Relation

FAMILY = Family("structure")
_WITH_NAMED_CONTROL = frozenset({"x", "y", "z", "h", "p", "rx", "ry", "rz", "cx", "swap"})


def _with_flag(program: Program) -> tuple[Program, int, int]:
    """The program with a further qubit and a further bit, and their numbers."""
    return with_bit(with_qubits(program, 1)), program.num_qubits, program.num_bits


def _related(program: Program, edited: Rewritten, silent: tuple[int, ...] = ()) -> Rewritten:
    return edited and (edited[0], replace(Relation.same(program, phase=False), silent=silent))


@FAMILY.add("a qubit", UP_TO_PHASE)
def dead_branch(program: Program, rng: random.Random, profile: Profile) -> Rewritten:
    """Inserts random gates under a condition that never holds."""
    junk = tuple(random_gates(program, rng, profile, most=3))
    if not junk:
        return None
    wider, ancilla, flag = _with_flag(program)
    measured: list[Op] = [Measure((ancilla,), (flag,))]
    if not profile.measure_before_read and rng.random() < 0.5:
        wider, measured = with_bit(program), []

    def rule(site: Site) -> Edit:
        live = site.run(is_plain, 3)
        if live and Feature.ELSE in profile.features and rng.random() < 0.4:
            return Edit([*measured, If(equals([flag], 0), live, junk)], len(live))
        return Edit([*measured, If(equals([flag], 1), junk)], 0)

    return _related(program, edit_somewhere(wider, rng, rule), (flag,))


@FAMILY.add("an operation", UP_TO_PHASE)
def loop_once(program: Program, rng: random.Random, profile: Profile) -> Rewritten:
    """Puts some operations in a loop that runs once."""
    kinds = [kind for kind in (Feature.FOR, Feature.WHILE, Feature.REPEAT_UNTIL) if kind in profile.features]
    if not kinds:
        return None
    kind = rng.choice(kinds)
    wider, ancilla, flag = _with_flag(program)
    flip, read = Gate("x", (ancilla,)), Measure((ancilla,), (flag,))

    def rule(site: Site) -> Edit | None:
        body = site.run(lambda op: not jumps([op]), rng.randint(1, 4))
        if not qubits_of(body):
            return None
        if kind is Feature.FOR:
            return Edit([For((0,), body)], len(body))
        if kind is Feature.REPEAT_UNTIL:
            return Edit([While(equals([flag], 1), (*body, read), body_first=True)], len(body))
        return Edit([read, While(equals([flag], 0), (*body, flip, read, flip))], len(body))

    if kind is Feature.FOR:
        return edit_somewhere(program, rng, rule)
    return _related(program, edit_somewhere(wider, rng, rule))


@FAMILY.add(
    "a measurement whose bit only conditions gates afterwards",
    "same; a further qubit is discarded",
    wants=Feature.MID_MEASURE,
)
def defer_measurement(program: Program, rng: random.Random, profile: Profile) -> Rewritten:
    """Copies a qubit to an ancilla that is measured last, and turns conditions on its bit into controls."""
    ancilla, body = program.num_qubits, program.body
    early = [at for at, op in enumerate(body[:-1]) if isinstance(op, Measure) and len(op.qubits) == 1]
    for at in rng.sample(early, min(len(early), 8)):
        measure = body[at]
        assert isinstance(measure, Measure)
        later = [_coherent(op, measure.bits[0], ancilla) for op in body[at + 1 :]]
        if None not in later:
            copy = [Gate("cx", (*measure.qubits, ancilla)), *[Gate("x", (ancilla,))] * len(measure.inverted)]
            deferred = (
                *body[:at],
                *copy,
                *(op for ops in later for op in ops or ()),
                Measure((ancilla,), measure.bits),
            )
            relation = replace(Relation.same(program, phase=False), clean=False)
            return replace(with_qubits(program, 1), body=deferred), relation
    return None


def _coherent(op: Op, bit: int, ancilla: int) -> list[Op] | None:
    """The operation with the ancilla in the bit's place; None where that cannot be."""
    if bit not in bits_of([op]):
        return [op]
    if not isinstance(op, If) or (equality := as_equality(op.condition)) not in (((bit,), 0), ((bit,), 1)):
        return None
    assert equality is not None
    controlled: list[Op] = []
    for value, branch in ((equality[1], op.body), (1 - equality[1], op.orelse)):
        for gate in branch:
            if not isinstance(gate, Gate) or gate.name not in GATES:
                return None
            wider = replace(gate, qubits=(ancilla, *gate.qubits))
            if value and not gate.modifiers and gate.name in _WITH_NAMED_CONTROL:
                controlled.append(replace(wider, name="c" + gate.name))
            else:
                controlled.append(replace(wider, modifiers=(Control((value,)), *gate.modifiers)))
    return controlled


@FAMILY.add("a qubit", "same, with one qubit ending on another", weight=0.7)
def teleport(program: Program, rng: random.Random, profile: Profile) -> Rewritten:
    """Teleports a qubit midway, and runs the rest of the program on its new place."""
    if not program.num_qubits:
        return None
    sender, helper, receiver = rng.randrange(program.num_qubits), program.num_qubits, program.num_qubits + 1
    sign, parity, cut = program.num_bits, program.num_bits + 1, rng.randint(0, len(program.body))
    protocol: list[Op] = [
        Gate("h", (helper,)),
        Gate("cx", (helper, receiver)),
        Gate("cx", (sender, helper)),
        Gate("h", (sender,)),
        Measure((sender,), (sign,)),
        Measure((helper,), (parity,)),
        If(equals([parity], 1), (Gate("x", (receiver,)),)),
        If(equals([sign], 1), (Gate("z", (receiver,)),)),
    ]
    clean = Feature.RESET in profile.features and rng.random() < 0.5
    protocol += [Reset((sender,)), Reset((helper,))] * clean
    final = tuple(receiver if qubit == sender else qubit for qubit in range(program.num_qubits))
    body = (*program.body[:cut], *protocol, *remap(program.body[cut:], final))
    relation = replace(Relation.same(program, phase=False), final=final, clean=clean)
    return replace(with_bit(with_bit(with_qubits(program, 2))), body=body), relation


@FAMILY.add("a gate that turns some Pauli string into one", "same; a further bit stays 0")
def ancilla_assertion(program: Program, rng: random.Random, profile: Profile) -> Rewritten:
    """Has an ancilla check a Pauli string across a gate, which must never fire."""
    wider, ancilla, flag = _with_flag(program)
    turn = Gate("h", (ancilla,))

    def rule(site: Site) -> Edit | None:
        gate = site.op
        assert isinstance(gate, Gate)
        if not (images := pauli_images(gate)):
            return None
        before, after, negated = rng.choice(images)
        checked = [*pauli_gates(before, gate.qubits, ancilla), gate, *pauli_gates(after, gate.qubits, ancilla)]
        return Edit([turn, *checked, *[Gate("z", (ancilla,))] * negated, turn, Measure((ancilla,), (flag,))])

    return _related(program, edit_somewhere(wider, rng, rule, is_plain), (flag,))
