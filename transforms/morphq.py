"""MorphQ's five transformations of programs. Its other five change the settings."""

from __future__ import annotations

import random
from dataclasses import replace

from qfuzz.program.expressions import is_symbolic
from qfuzz.program.features import Profile
from qfuzz.program.form import Data, Gate, Op, Program, Symbol
from qfuzz.program.gates import GATES
from qfuzz.program.walk import bits_of, bits_read, keep_wires, qubits_of, remap, rewrite, walk
from qfuzz.transforms.base import Family, Rewritten
from qfuzz.transforms.editing import (
    Edit,
    edit_somewhere,
    fresh_name,
    has_fractional_power,
    random_gates,
    undone,
    with_qubits,
)
from qfuzz.transforms.relation import Places, Relation

FAMILY = Family("MorphQ")
MOST_SYMBOLS = 3


@FAMILY.add("two qubits", "qubits and bits permuted")
def relabel_qubits(program: Program, rng: random.Random, profile: Profile) -> Rewritten:
    """Renumbers the qubits, and the result bits that nothing reads."""
    if program.num_qubits < 2:
        return None
    qubits = tuple(rng.sample(range(program.num_qubits), program.num_qubits))
    unread = sorted(set(program.result_bits) - bits_read(program.body))
    moved = dict(zip(unread, rng.sample(unread, len(unread)), strict=True))
    bits = tuple(moved.get(bit, bit) for bit in range(program.num_bits))
    return replace(program, body=remap(program.body, qubits, bits)), Relation(qubits, qubits, bits)


@FAMILY.add("a qubit", weight=2)
def insert_inverse_pair(program: Program, rng: random.Random, profile: Profile) -> Rewritten:
    """Inserts a random subcircuit, and then its inverse."""
    gates = random_gates(program, rng, profile, most=4)
    return edit_somewhere(program, rng, lambda site: Edit([*gates, *undone(gates)], 0)) if gates else None


@FAMILY.add("none", "same, on other qubits", weight=0.7)
def add_idle_qubits(program: Program, rng: random.Random, profile: Profile) -> Rewritten:
    """Adds unused qubits before, between or after the others."""
    wider = with_qubits(program, rng.randint(1, 2))
    qubits = tuple(sorted(rng.sample(range(wider.num_qubits), program.num_qubits)))
    relation = replace(Relation.same(program), initial=qubits, final=qubits)
    return replace(wider, body=remap(program.body, qubits)), relation


@FAMILY.add("a gate with a numeric angle", "same, once bound")
def angles_to_symbols(program: Program, rng: random.Random, profile: Profile) -> Rewritten:
    """Turns some angles into symbols, which are bound after compiling."""

    def angles_of(op: Op) -> list[int]:
        if not isinstance(op, Gate) or op.name not in GATES or has_fractional_power(op):
            return []
        return [at for at, kind in enumerate(GATES[op.name].params) if kind == "a" and not is_symbolic(op.params[at])]

    gates = (op for op in walk(program.body) if isinstance(op, Gate))
    numbers = dict.fromkeys(gate.params[at] for gate in gates for at in angles_of(gate))
    if not numbers:
        return None
    named, symbols = program, {}
    for number in rng.sample(list(numbers), rng.randint(1, min(len(numbers), MOST_SYMBOLS))):
        symbols[number] = Symbol(fresh_name(named, "theta"))
        bindings = tuple(Data(values, **{symbols[number].name: number}) for values in named.bindings or [Data()])
        named = replace(named, bindings=bindings)

    def symbolic(op: Op) -> tuple[Op]:
        if isinstance(op, Gate) and (places := angles_of(op)):
            params = (symbols.get(param, param) if at in places else param for at, param in enumerate(op.params))
            op = replace(op, params=tuple(params))
        return (op,)

    return replace(named, body=rewrite(program.body, symbolic)), Relation.same(program)


@FAMILY.add("two parts that share no qubit or bit", "the source's marginal; the parts' product is the whole")
def split_parts(program: Program, rng: random.Random, profile: Profile) -> Rewritten:
    """Keeps one of the disconnected parts, to run alone."""
    parts: list[set[int]] = []  # bit b counts as ~b
    for op in program.body:
        wires = qubits_of([op]) | {~bit for bit in bits_of([op])}
        touched = [part for part in parts if part & wires]
        parts = [*(part for part in parts if not part & wires), wires.union(*touched)]
    parts = [part for part in parts if part and max(part) >= 0]
    if len(parts) < 2:
        return None
    part = rng.choice(parts)
    qubits, bits = sorted(wire for wire in part if wire >= 0), sorted(~wire for wire in part if wire < 0)
    body = tuple(op for op in program.body if qubits_of([op]).intersection(qubits) or bits_of([op]).intersection(bits))
    places = _places(qubits, program.num_qubits)
    relation = Relation(places, places, _places(bits, program.num_bits), phase=False)
    return keep_wires(replace(program, body=body), qubits, bits), relation


def _places(kept: list[int], count: int) -> Places:
    return tuple(kept.index(wire) if wire in kept else None for wire in range(count))
