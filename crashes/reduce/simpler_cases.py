"""Proposals for a whole case: fewer wires, plainer names and simpler settings. The reducer decides."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace

from qfuzz.crashes.reduce.simpler_ops import STYLED, plainer_angles
from qfuzz.crashes.reduce.sites import edited, everywhere, sites
from qfuzz.crashes.reduce.size import PLAIN_GATES
from qfuzz.program import form
from qfuzz.program.features import is_plain_name
from qfuzz.program.form import Angle, Call, Data, Gate, Op, Program, Register
from qfuzz.program.gates import GATES
from qfuzz.program.qasm.spelling import Style, seed_and_habits
from qfuzz.program.walk import bind, bits_of, free_symbols, keep_wires, qubits_of, remap
from qfuzz.targets.devices import simpler_devices
from qfuzz.targets.settings import Case, Settings


def simpler_settings(case: Case) -> Iterator[Settings]:
    settings, steps = case.settings, case.settings.steps
    for index in range(len(steps)):
        yield replace(settings, steps=steps[:index] + steps[index + 1 :])
    if settings.device is not None:
        yield replace(settings, device=None)
    for index, step in enumerate(steps):
        for options in (form.NO_DATA, *map(step.options.without, step.options)):
            yield replace(settings, steps=(*steps[:index], replace(step, options=options), *steps[index + 1 :]))
    if settings.device is not None:
        yield from (
            replace(settings, device=device) for device in simpler_devices(settings.device, case.program.num_qubits)
        )


def fewer_symbols(program: Program) -> Iterator[Program]:
    for values in program.bindings if len(program.bindings) > 1 else ():
        yield replace(program, bindings=(values,))
    for name, value in program.bindings[0].items() if program.bindings else ():
        rest = tuple(values.without(name) for values in program.bindings if len(values) > 1)
        yield replace(program, body=bind(program.body, {name: value}), bindings=rest)
        if not is_plain_name(name) and name in free_symbols(program.body):
            plain = next(f"theta{n}" for n in itertools.count() if f"theta{n}" not in program.bindings[0])
            renamed = tuple(Data(values.without(name), **{plain: values[name]}) for values in program.bindings)
            yield replace(program, body=bind(program.body, {name: form.Symbol(plain)}), bindings=renamed)


def fewer_wires(program: Program) -> Iterator[Program]:
    qubits, bits = set(range(program.num_qubits)), set(range(program.num_bits))
    used_qubits, used_bits = qubits_of(program.body) or qubits & {0}, bits_of(program.body)
    yield keep_wires(program, used_qubits, used_bits)
    yield keep_wires(program, qubits, used_bits)
    yield from (keep_wires(program, qubits - {idle}, bits) for idle in sorted(qubits - used_qubits, reverse=True))
    yield from (keep_wires(program, qubits, bits - {idle}) for idle in sorted(bits - used_bits))
    for kept, gone in itertools.combinations(sorted(used_qubits)[:6], 2):
        body = remap(program.body, {qubit: kept if qubit == gone else qubit for qubit in qubits})
        yield keep_wires(replace(program, body=body), qubits - {gone}, bits)
    for kept, gone in itertools.combinations(sorted(used_bits)[:4], 2):
        body = remap(program.body, None, {bit: kept if bit == gone else bit for bit in bits})
        yield keep_wires(replace(program, body=body), qubits, bits - {gone})


def _plainer_registers(registers: tuple[Register, ...], stem: str) -> Iterator[tuple[Register, ...]]:
    for index, old in enumerate(registers):
        for new in (replace(old, name=f"{stem}{index}"), Register(f"{stem}{index}", old.size)):
            yield *registers[:index], new, *registers[index + 1 :]


def plainer_names(program: Program) -> Iterator[Program]:
    plain = Program.of(program.num_qubits, (), program.num_bits)
    yield replace(program, qregs=plain.qregs)
    yield replace(program, cregs=plain.cregs)
    yield from (replace(program, qregs=qregs) for qregs in _plainer_registers(program.qregs, "qr"))
    yield from (replace(program, qregs=qregs) for qregs in _plainer_registers(program.qregs, "anc"))  # sorts first
    yield from (replace(program, cregs=cregs) for cregs in _plainer_registers(program.cregs, "cr"))
    definitions = dict.fromkeys(op.definition for op in sites(program) if isinstance(op, Call))
    for index, definition in enumerate(definitions):

        def rename(op: Op, old: form.Definition = definition, name: str = f"sub{index}") -> Op:
            return (
                replace(op, definition=replace(old, name=name)) if isinstance(op, Call) and op.definition == old else op
            )

        yield everywhere(program, rename)


def plainer_together(program: Program) -> Iterator[Program]:
    """Changes to several operations at once, for failures that need two of them to stay alike."""
    yield everywhere(program, lambda op: replace(op, style=0) if isinstance(op, STYLED) else op)
    gates = {number: op for number, op in enumerate(sites(program)) if isinstance(op, Gate) and op.name in GATES}
    angles = [abs(param) for op in gates.values() for param in op.params if isinstance(param, float) and param]
    for old in dict.fromkeys(angle for angle in angles if angles.count(angle) > 1):
        for new in plainer_angles(old):
            if isinstance(new, float):
                swap: dict[Angle, Angle] = {old: new, -old: -new}
                yield edited(
                    program,
                    {n: (replace(op, params=tuple(swap.get(p, p) for p in op.params)),) for n, op in gates.items()},
                )


def renamed_together(program: Program, old: str) -> Iterator[tuple[str, Program]]:
    """Each plain gate in the place of every gate of this name, and of its inverse."""
    numbered = enumerate(sites(program))
    alike = {number: op for number, op in numbered if isinstance(op, Gate) and op.name.removesuffix("dg") == old}
    for name in PLAIN_GATES if len(alike) > 1 and old in GATES else ():
        dropped, count = GATES[old].num_qubits - GATES[name].num_qubits, len(GATES[name].params)
        if dropped >= 0:
            changed = {
                n: (replace(op, name=name, qubits=op.qubits[dropped:], params=op.params[:count]),)
                for n, op in alike.items()
            }
            yield name, edited(program, changed)


def without_pairs(program: Program) -> Iterator[Program]:
    """For operations that only matter while their partner is there."""
    count = len(sites(program))
    for pair in itertools.combinations(range(count), 2) if count <= 10 else ():
        yield edited(program, dict.fromkeys(pair, ()))


def spelling_of(case: Case) -> Style:
    """That of the text which the case imports."""
    return case.settings.steps[0].options.get("spelling") if case.settings.steps else None


def spelled(case: Case, style: Style) -> Case:
    first, *rest = case.settings.steps
    steps = (replace(first, options=Data(first.options, spelling=style)), *rest)
    return replace(case, settings=replace(case.settings, steps=steps))


def plainer_spelling(case: Case) -> Iterator[Case]:
    seed, habits = seed_and_habits(spelling_of(case))
    for size in (8, 3, 1):
        for start in range(0, len(habits), size) if size < len(habits) else ():
            yield spelled(case, (seed, *habits[:start], *habits[start + size :]))


def respelled(case: Case) -> Iterator[Case]:
    """An importer's text is spelled by a seed, which any deletion shifts, so fewer operations need other seeds."""
    body, (_, habits) = case.program.body, seed_and_habits(spelling_of(case))
    if len(body) > 1 and habits:
        parts = [*[(op,) for op in body if isinstance(op, Call)][:2], body[:2], body[-2:], body[-1:]]
        for seed, part in itertools.product(range(40), dict.fromkeys(parts)):
            yield spelled(replace(case, program=replace(case.program, body=part)), (seed, *habits))
