"""The traits of a program that a bug may need, each with the ways to take it out.

A removal changes as little as it can, and keeps the operations where it can, so that another fault still has them.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from math import pi
from typing import NamedTuple

from qfuzz.crashes.reduce.sites import everywhere, rewritten, sites
from qfuzz.program import form
from qfuzz.program.expressions import bits_in, equals, remap_value
from qfuzz.program.features import Feature, features_of, features_of_op, is_plain_name
from qfuzz.program.form import Block, Call, Data, Gate, Measure, Op, Program, Register, per_program
from qfuzz.program.gates import GATES
from qfuzz.program.walk import (
    ON_QUBITS,
    bind,
    bits_written,
    blocks_of,
    bound,
    has_open_values,
    inline,
    num_controls,
    qubits_of,
    remap,
    rewrite,
    value_of,
    walk,
    with_blocks,
    with_value,
)

BLOCKS = ("call", "box", "for", "while", "if", "switch")
_MOST_FRESH_QUBITS = 3  # each doubles the cost of a check
Removal = Callable[[Program], Program]


def name_of(op: Op) -> str:
    """A gate's name, or the sort of any other operation."""
    if isinstance(op, Gate):
        return op.name
    return "break" if isinstance(op, form.Continue) else type(op).__name__.lower()


@per_program
def operation_names(program: Program) -> list[str]:
    return list(map(name_of, sites(program)))


def gate_in_place_of(op: Op, name: str) -> Block:
    """On its last qubits, with its modifiers and as many of its angles as fit. Nothing, where it has too few qubits."""
    spec, old = GATES[name], op if isinstance(op, Gate) else Gate(name, getattr(op, "qubits", ()))
    controls, operands = old.qubits[: num_controls(old)], old.qubits[num_controls(old) :]
    if len(operands) < spec.num_qubits:
        return ()
    letters = GATES[old.name].params if old.name in GATES else "a" * len(old.params)
    angles = itertools.cycle(
        [one for one, letter in zip(old.params, letters, strict=False) if letter == "a"] or [pi / 4]
    )
    params = tuple(next(angles) if letter == "a" else 0.0 for letter in spec.params)
    qubits = controls + operands[len(operands) - spec.num_qubits :]
    return (replace(old, name=name, qubits=qubits, params=params, data=form.NO_DATA),)


def replacing(program: Program, names: Collection[str], instead: str, spared: int = 0) -> Program:
    """With the gate `instead`, or nothing, in the place of all but the first `spared` operations of these names."""
    seen = itertools.count()

    def change(op: Op) -> Block:
        if name_of(op) not in names or next(seen) < spared:
            return (op,)
        return gate_in_place_of(op, instead) if instead else ()

    return rewritten(program, change)


def members(op: Op) -> Block:
    """What a call or block holds, to be run once."""
    if isinstance(op, Call):
        return inline(op) or ()
    body = tuple(itertools.chain(*blocks_of(op)))
    if isinstance(op, form.For) and op.variable:
        body = bind(body, {op.variable: float(op.values[-1] if op.values else 0)})
    if isinstance(op, form.For | form.While):
        return rewrite(body, lambda inner: () if name_of(inner) == "break" else (inner,))
    return body


def unwrapping(program: Program, names: Collection[str]) -> Program:
    return rewritten(program, lambda op: members(op) if name_of(op) in names else (op,))


def _with_bits(program: Program, body: Block, count: int) -> Program:
    """Further bits, in a register each."""
    taken = {register.name for register in program.qregs + program.cregs}
    names = (name for number in itertools.count() if (name := f"cr{number}") not in taken)
    more = tuple(Register(name, 1) for name in itertools.islice(names, count))
    return replace(program, body=body, cregs=program.cregs + more)


def _with_fresh_writes(program: Program) -> Program:
    """Each later write goes to a new bit, which is read from then on, and a loop that writes runs once."""
    latest, written, fresh = list(range(program.num_bits)), set[int](), itertools.count(program.num_bits)

    def renamed(block: Block) -> Iterator[Op]:
        for op in block:
            if isinstance(op, form.For | form.While | Call) and _repeats(list(_writes([op], program))):
                yield from renamed(members(op))
            elif inner := blocks_of(op):
                op = op if (value := value_of(op)) is None else with_value(op, remap_value(value, latest))
                yield with_blocks(op, [tuple(renamed(body)) for body in inner])
            else:
                for bit, place in _written_places(op, program):
                    latest[bit] = next(fresh) if place in written else bit
                    written.add(place)
                yield from remap((op,), None, latest)

    body = tuple(renamed(program.body))
    return _with_bits(program, body, next(fresh) - program.num_bits)


def _written_places(op: Op, program: Program) -> Iterator[tuple[int, int]]:
    """Each bit with where it is kept. Cirq's renderer keeps the single measurements of some registers under one key."""
    for bit in op.bits if isinstance(op, Measure | form.Assign | Call) else ():
        register, bits = next(span for span in form.spans(program.cregs) if bit in span[1])
        is_shared = register.kind == "loose" or register.name.startswith("cr")
        yield bit, bits[0] if is_shared and isinstance(op, Measure) and len(op.bits) == 1 else bit


def _writes(block: Collection[Op], program: Program) -> Iterator[int]:
    """The places that it writes. A loop's come twice."""
    for op in block:
        if isinstance(op, Measure | form.Assign):
            yield from (place for _, place in _written_places(op, program))
        elif not isinstance(op, Gate) and bits_written([op]):
            yield from list(_writes(members(op), program)) * (2 if isinstance(op, form.For | form.While) else 1)


def _repeats(bits: list[int]) -> bool:
    return len(set(bits)) < len(bits)


def _writes_twice(program: Program) -> bool:
    return _repeats(list(_writes(program.body, program)))


def _without_later_writes(program: Program) -> Program:
    flat, written = unwrapping(program, ("call", "for", "while")), set[int]()

    def first_only(op: Op) -> Block:
        bits = [place for _, place in _written_places(op, program)]
        is_first = written.isdisjoint(bits)
        written.update(bits)
        return (op,) * is_first

    return rewritten(flat, first_only)


@per_program
def _flat(program: Program) -> Program:
    """Calls with bits are opened, so that all operations on bits share one numbering."""
    return rewritten(program, lambda op: members(op) if isinstance(op, Call) and op.bits else (op,))


def _read_bits(op: Op) -> set[int]:
    return set() if (value := value_of(op)) is None else set(bits_in(value))


def _reads_written(program: Program) -> bool:
    body = _flat(program).body
    written = bits_written(body)
    return any(_read_bits(op) & written for op in walk(body))


def _writing_elsewhere(block: Block, moved: Mapping[int, int]) -> Block:
    def change(op: Op) -> Block:
        if isinstance(op, form.Assign):
            return (replace(op, bits=tuple(moved.get(bit, bit) for bit in op.bits)),)
        return remap((op,), None, {bit: moved.get(bit, bit) for bit in op.bits}) if isinstance(op, Measure) else (op,)

    return rewrite(block, change)


def _with_unwritten_reads(program: Program) -> Program:
    """The reads stay as they are, and the writes go to other bits."""
    flat = _flat(program)
    read = sorted({bit for op in walk(flat.body) for bit in _read_bits(op)} & bits_written(flat.body))
    moved = dict(zip(read, itertools.count(program.num_bits)))
    return _with_bits(program, _writing_elsewhere(flat.body, moved), len(read))


def _own_condition(op: Op) -> set[int]:
    """The bits that a branch tests and writes. A loop must write its own, to end."""
    return _read_bits(op) & bits_written([op]) if isinstance(op, form.If | form.Switch) else set()


def _sparing_conditions(program: Program) -> Program:
    flat = _flat(program)
    own = sorted({bit for op in walk(flat.body) for bit in _own_condition(op)})
    fresh = dict(zip(own, itertools.count(program.num_bits)))
    body = rewrite(flat.body, lambda op: _writing_elsewhere((op,), {bit: fresh[bit] for bit in _own_condition(op)}))
    return _with_bits(program, body, len(own)) if own else program


def _sparing_measured(program: Program) -> Program:
    """Without what acts on a qubit after its measurement."""
    flat, measured = _flat(program), set[int]()

    def change(op: Op) -> Block:
        is_late = isinstance(op, ON_QUBITS) and not measured.isdisjoint(op.qubits)
        measured.update(op.qubits if isinstance(op, Measure) else ())
        return () if is_late else (op,)

    body = rewrite(flat.body, change)
    return program if body == flat.body else replace(flat, body=body)


def _with_fresh_qubits(program: Program) -> Program:
    """What acts on a qubit after its measurement gets a new one."""
    flat, latest, measured = _flat(program), list(range(program.num_qubits)), set[int]()
    fresh = itertools.count(program.num_qubits)

    def change(op: Op) -> Block:
        if not isinstance(op, ON_QUBITS):
            return (op,)
        for qubit in sorted(measured.intersection(op.qubits)):
            latest[qubit] = next(fresh)
            measured.remove(qubit)
        measured.update(op.qubits if isinstance(op, Measure) else ())
        return remap((op,), latest)

    body = rewrite(flat.body, change)
    more = next(fresh) - program.num_qubits
    if more > _MOST_FRESH_QUBITS or not more:
        return program
    *others, last = program.qregs
    return replace(flat, body=body, qregs=(*others, replace(last, size=last.size + more)))


def _measuring_last(program: Program) -> Program:
    """Every operation stays, and the measurements go to the end, unless bits are read."""
    flat, last = _flat(program), list[Op]()
    if _reads_written(program):
        return program

    def change(op: Op) -> Block:
        last.extend([op] * isinstance(op, Measure))
        return () if isinstance(op, Measure) else (op,)

    body = rewrite(flat.body, change)
    return replace(flat, body=(*body, *last))


def _singly(op: Measure) -> tuple[Measure, ...]:
    pairs = zip(op.qubits, op.bits, strict=True)
    return tuple(Measure((qubit,), (bit,), (bit,) * (bit in op.inverted)) for qubit, bit in pairs)


def _unnested(op: Op) -> Op:
    def opened(body: Block) -> Block:
        return rewrite(body, lambda inner: members(inner) if name_of(inner) in BLOCKS else (inner,))

    if isinstance(op, Call):
        return replace(op, definition=replace(op.definition, body=opened(op.definition.body)))
    return with_blocks(op, list(map(opened, blocks_of(op))))


def _modifiers(change: Callable[[form.Modifier], form.Modifier | None]) -> Removal:
    """A control that becomes None takes its qubits along."""

    def changed(op: Op) -> Op:
        if not isinstance(op, Gate | Call) or not op.modifiers:
            return op
        new = replace(op, modifiers=tuple(filter(None, map(change, op.modifiers))))
        return replace(new, qubits=op.qubits[num_controls(op) - num_controls(new) :])

    return lambda program: everywhere(program, changed)


def _closed_controls(program: Program) -> Program:
    def closed(op: Op) -> Op:
        if isinstance(op, Gate) and has_open_values(op):
            return replace(op, data=Data(op.data, values=(1,) * len(op.data["values"])))
        return op

    close = _modifiers(lambda one: form.Control((1,) * len(one.values)) if isinstance(one, form.Control) else one)
    return close(everywhere(program, closed))


def _plain_conditions(op: Op) -> Op:
    if Feature.EXPRESSIONS not in features_of_op(op) or not (bits := sorted(_read_bits(op))):
        return op
    return with_value(op, form.Bits((bits[0],)) if isinstance(op, form.Switch) else equals(bits[:1], 1))


def _plain_registers(program: Program) -> Program:
    def plain(registers: tuple[Register, ...], stem: str) -> tuple[Register, ...]:
        return tuple(
            one if one.kind == "loose" or is_plain_name(one.name) else replace(one, name=f"{stem}{90 + number}")
            for number, one in enumerate(registers)
        )

    return replace(program, qregs=plain(program.qregs, "qr"), cregs=plain(program.cregs, "cr"))


def _plain_definitions(program: Program) -> Program:
    names: dict[str, str] = {}

    def plain(op: Op) -> Op:
        if not isinstance(op, Call) or is_plain_name(op.definition.name):
            return op
        name = names.setdefault(op.definition.name, f"sub{90 + len(names)}")
        return replace(op, definition=replace(op.definition, name=name))

    return everywhere(program, plain)


def _plain_symbols(program: Program) -> Program:
    given = program.bindings[0] if program.bindings else ()
    names = {name: f"theta{90 + number}" for number, name in enumerate(given) if not is_plain_name(name)}
    bindings = tuple(Data({names.get(name, name): value for name, value in one.items()}) for one in program.bindings)
    body = bind(program.body, {old: form.Symbol(new) for old, new in names.items()})
    return replace(program, body=body, bindings=bindings)


def _as_registers(*kinds: str) -> Removal:
    def change(registers: tuple[Register, ...], stem: str) -> tuple[Register, ...]:
        return tuple(
            Register(f"{stem}{80 + number}", one.size) if one.kind in kinds else one
            for number, one in enumerate(registers)
        )

    return lambda program: replace(program, qregs=change(program.qregs, "qr"), cregs=change(program.cregs, "cr"))


def _one_register(program: Program) -> Program:
    plain = Program.of(program.num_qubits, (), program.num_bits)
    keeps_bits = len(program.cregs) < 2 or Feature.VARIABLES in features_of(program)
    qregs = program.qregs if len(program.qregs) < 2 else plain.qregs
    return replace(program, qregs=qregs, cregs=program.cregs if keeps_bits else plain.cregs)


def _narrowed(op: Op) -> Block:
    if not isinstance(op, Gate | Call) or len(op.qubits) < 2 or (isinstance(op, Call) and not op.modifiers):
        return (op,)
    return tuple(Gate("ry", (qubit,), op.params[:1] or (pi / 4,)) for qubit in sorted(qubits_of([op])))


def _each(change: Callable[[Op], Op]) -> Removal:
    return lambda program: everywhere(program, change)


def _fixed_loop_variable(op: Op) -> Op:
    if isinstance(op, form.For) and op.variable:
        return replace(op, variable=None, body=bind(op.body, {op.variable: float(op.values[-1] if op.values else 0)}))
    return op


class Trait(NamedTuple):
    """The gentlest removal comes first. Without `test`, a program has the trait if the last removal changes it."""

    words: str
    removals: tuple[Removal, ...]
    test: Callable[[Program], bool] | None = None


def _trait(words: str, *removals: Removal, test: Callable[[Program], bool] | None = None) -> Trait:
    return Trait(words, removals, test)


# Baselines store these keys.
TRAITS = {
    "written twice": _trait(
        "a bit that is written twice", _with_fresh_writes, _without_later_writes, test=_writes_twice
    ),
    "written and read": _trait("a bit that is written and read", _with_unwritten_reads, test=_reads_written),
    "own condition": _trait("a branch that writes a bit of its own condition", _sparing_conditions),
    "reused qubit": _trait(
        "a qubit that is used after its measurement", _measuring_last, _with_fresh_qubits, _sparing_measured
    ),
    "nesting": _trait("one block or subcircuit inside another", _each(_unnested)),
    "else": _trait(
        "an else branch",
        _each(lambda op: replace(op, body=op.body + op.orelse, orelse=()) if isinstance(op, form.If) else op),
    ),
    "expression": _trait("a classical expression as a condition", _each(_plain_conditions)),
    "loop variable": _trait("a loop variable", _each(_fixed_loop_variable)),
    "joint measurement": _trait(
        "a measurement of several qubits",
        lambda program: rewritten(program, lambda op: _singly(op) if isinstance(op, Measure) else (op,)),
    ),
    "inverted measurement": _trait(
        "an inverted measurement", _each(lambda op: replace(op, inverted=()) if isinstance(op, Measure) else op)
    ),
    "control": _trait("an added control", _modifiers(lambda one: None if isinstance(one, form.Control) else one)),
    "open control": _trait("a control on 0", _closed_controls),
    "power": _trait("an inverse or power", _modifiers(lambda one: one if isinstance(one, form.Control) else None)),
    "fractional power": _trait(
        "a fractional power", _modifiers(lambda one: form.Power(3) if form.is_fractional_power(one) else one)
    ),
    "tag": _trait("a tag or label", _each(lambda op: replace(op, tags=()) if isinstance(op, Gate | Call) else op)),
    "symbol": _trait("a symbol", lambda program: bound(program, program.bindings[0]) if program.bindings else program),
    "symbol name": _trait("an unusual symbol name", _plain_symbols),
    "register name": _trait("an unusual register name", _plain_registers),
    "gate name": _trait("an unusual gate name", _plain_definitions),
    "loose wire": _trait("a bit or qubit outside any register", _as_registers("loose")),
    "variable": _trait("a classical variable", _as_registers("bool", "uint")),
    "registers": _trait("several registers", _one_register),
    "wide gate": _trait("a gate on several qubits", lambda program: rewritten(program, _narrowed)),
}


@per_program
def _answers(program: Program) -> dict[str, bool]:
    return {}


def has_trait(program: Program, key: str) -> bool:
    if key not in (answers := _answers(program)):
        trait = TRAITS[key]
        answers[key] = trait.test(program) if trait.test else trait.removals[-1](program) != program
    return answers[key]
