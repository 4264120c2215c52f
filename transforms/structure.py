"""Changes of structure that leave a unitary program unitary."""

from __future__ import annotations

import random
from dataclasses import replace

from qfuzz.generators.objects import PARTIAL
from qfuzz.program.features import Feature, Profile, gate_names
from qfuzz.program.form import (
    Barrier,
    Block,
    Call,
    Control,
    Data,
    Definition,
    For,
    Gate,
    Inverse,
    Measure,
    Op,
    Program,
    Symbol,
)
from qfuzz.program.walk import bind, bits_of, free_symbols, inline, is_unitary, qubits_of, remap
from qfuzz.transforms.base import Family, Rewritten
from qfuzz.transforms.editing import Edit, Site, edit_somewhere, fresh_name, jumps, undone
from qfuzz.transforms.relation import Relation

FAMILY = Family("structure")
MOST_ROUNDS = 16


def _is_gate(op: Op | None) -> bool:
    return isinstance(op, Gate | Call) and bool(op.qubits) and is_unitary([op]) and not bits_of([op])


def _as_call(program: Program, ops: Block) -> Call:
    qubits, symbols = sorted(qubits_of(ops)), free_symbols(ops)
    params = tuple(f"alpha{index}" for index in range(len(symbols)))
    body = remap(ops, {qubit: place for place, qubit in enumerate(qubits)})
    body = bind(body, {symbol: Symbol(param) for symbol, param in zip(symbols, params, strict=True)})
    definition = Definition(fresh_name(program, "g"), len(qubits), body, params)
    return Call(definition, tuple(qubits), tuple(map(Symbol, symbols)))


@FAMILY.add("a gate")
def wrap_in_gate(program: Program, rng: random.Random, profile: Profile) -> Rewritten:
    """Moves a run of gates into a custom gate."""

    def rule(site: Site) -> Edit:
        gates = site.run(_is_gate, rng.randint(1, 5))
        return Edit([_as_call(program, gates)], len(gates))

    return edit_somewhere(program, rng, rule, _is_gate)


@FAMILY.add("a custom gate or subcircuit", wants=Feature.CUSTOM_GATES)
def inline_gate(program: Program, rng: random.Random, profile: Profile) -> Rewritten:
    """Replaces a call by the body of its definition."""

    def rule(site: Site) -> Edit | None:
        assert isinstance(site.op, Call)
        body = inline(site.op)
        return None if body is None else Edit(body)

    return edit_somewhere(program, rng, rule, lambda op: isinstance(op, Call))


@FAMILY.add("a gate")
def invert_twice(program: Program, rng: random.Random, profile: Profile) -> Rewritten:
    """Writes gates as the inverse of their inverse."""

    def rule(site: Site) -> Edit:
        gates = site.run(_is_gate, rng.randint(1, 4))
        inverse = undone(gates)[0] if len(gates) == 1 else _as_call(program, undone(gates))
        assert isinstance(inverse, Gate | Call)
        return Edit([replace(inverse, modifiers=(Inverse(), *inverse.modifiers))], len(gates))

    return edit_somewhere(program, rng, rule, _is_gate)


@FAMILY.add("unitary but for final measurements, which are dropped", "does nothing", weight=0.7)
def mirror(program: Program, rng: random.Random, profile: Profile) -> Rewritten:
    """Follows the circuit by its inverse."""
    body = list(program.body)
    while body and isinstance(body[-1], Measure | Barrier):
        body.pop()
    if not body or not is_unitary(body) or gate_names(program) & PARTIAL:
        return None
    return replace(program, body=(*body, *undone(body))), replace(Relation.same(program), identity=True)


def _control_values(op: Op | None) -> list[int]:
    """What each leading qubit must hold."""
    if not isinstance(op, Gate | Call):
        return []
    values = [value for modifier in op.modifiers if isinstance(modifier, Control) for value in modifier.values]
    return [*values, *op.data.get("values", ())] if isinstance(op, Gate) else values


@FAMILY.add("an open control", wants=Feature.OPEN_CONTROL)
def close_controls(program: Program, rng: random.Random, profile: Profile) -> Rewritten:
    """Turns a gate's open controls into closed ones between pairs of X."""

    def rule(site: Site) -> Edit:
        op = site.op
        assert isinstance(op, Gate | Call)
        flips = [Gate("x", (qubit,)) for qubit, value in zip(op.qubits, _control_values(op), strict=False) if not value]
        modifiers = (Control((1,) * len(each.values)) if isinstance(each, Control) else each for each in op.modifiers)
        closed = replace(op, modifiers=tuple(modifiers))
        if isinstance(closed, Gate) and "values" in closed.data:
            closed = replace(closed, data=Data(closed.data, values=[1] * len(closed.data["values"])))
        return Edit([*flips, closed, *flips])

    return edit_somewhere(program, rng, rule, lambda op: 0 in _control_values(op))


@FAMILY.add("a counted loop without break or continue", wants=Feature.FOR)
def unroll_loop(program: Program, rng: random.Random, profile: Profile) -> Rewritten:
    """Writes out the rounds of a loop."""

    def rule(site: Site) -> Edit:
        loop = site.op
        assert isinstance(loop, For)
        rounds = (bind(loop.body, {loop.variable: float(value)} if loop.variable else {}) for value in loop.values)
        return Edit([op for body in rounds for op in body])

    def is_counted(op: Op | None) -> bool:
        return isinstance(op, For) and len(op.values) <= MOST_ROUNDS and not jumps(op.body)

    return edit_somewhere(program, rng, rule, is_counted)
