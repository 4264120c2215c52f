"""Puts two independently written programs on the same qubits, bits and input domain."""

from __future__ import annotations

from dataclasses import dataclass, replace

from qfuzz.oracles.limits import THOROUGH
from qfuzz.oracles.plan import lower
from qfuzz.program.errors import UsageError
from qfuzz.program.features import gate_names
from qfuzz.program.form import Data, Gate, Program, Register, spans
from qfuzz.program.library import LIBRARY
from qfuzz.program.walk import qubits_of, remap


@dataclass(frozen=True)
class Aligned:
    """`source` and `other` are ready for `compare`. `qubit_names` are the source's; `notes` say what was assumed."""

    source: Program
    other: Program
    qubit_names: tuple[str, ...]
    notes: tuple[str, ...]
    final: tuple[int, ...] | None = None


@dataclass(frozen=True)
class Layout:
    """For each qubit of the first program, or each that it uses, the qubit of the second where it starts and ends."""

    initial: tuple[int, ...] | None = None
    final: tuple[int, ...] | None = None


def align(first: Program, second: Program, ancillas: bool, layout: Layout | None = None) -> Aligned:
    """With `ancillas`, the wider program's further qubits start in |0>, and its further bits are scratch.

    With a `layout`, the second program's other qubits start in |0>. Raises `UsageError` if that does not fit.
    """
    if layout is not None:
        return _placed(first, second, ancillas, layout)
    notes: list[str] = []
    first, second = _results_first(first), _results_first(second)
    second = _in_order_of(first, second, notes)
    narrow, wide = sorted((first, second), key=lambda program: (program.num_qubits, len(program.result_bits)))
    if narrow.num_qubits != wide.num_qubits:
        rule = "start in |0> and must end there" if ancillas else "must be left as they are, whatever they hold"
        notes.append(f"they have {first.num_qubits} and {second.num_qubits} qubits; the further ones {rule}")
    bits = _shared_bits(first, second, len(narrow.result_bits) if ancillas else None, notes)
    source = _with_result_bits(narrow if ancillas else replace(narrow, qregs=wide.qregs), bits)
    named = first if first.num_qubits == source.num_qubits else source
    return Aligned(source, _with_result_bits(wide, bits), _qubit_names(named), tuple(notes))


def _qubit_names(program: Program) -> tuple[str, ...]:
    return tuple(f"{register.name}[{index}]" for register in program.qregs for index in range(register.size))


def _placed(first: Program, second: Program, ancillas: bool, layout: Layout) -> Aligned:
    given = {name: places for name, places in (("initial", layout.initial), ("final", layout.final)) if places}
    count, used = len(next(iter(given.values()))), sorted(qubits_of(first.body))
    qubits = used if count == len(used) else list(range(first.num_qubits))
    for name, places in given.items():
        if len(places) != len(qubits):
            raise UsageError(f"--{name} lists {len(places)} qubits, and the first program has {len(qubits)}")
        if len(set(places)) < len(places):
            raise UsageError(f"--{name} lists a qubit twice")
    initial = layout.initial or tuple(qubits)
    final = layout.final or initial
    # A program on hardware qubits does not say how many the device has, so a layout may name further, idle ones.
    wires = {wire: place for place, wire in enumerate(dict.fromkeys([*initial, *final, *range(second.num_qubits)]))}
    notes = [f"the second program's qubits other than {', '.join(map(str, initial))} start in |0>"] * (
        len(wires) > count
    )
    if beyond := [str(wire) for wire in wires if wire >= second.num_qubits]:
        notes.append(f"the second program has no qubit {', '.join(beyond)}, so it is taken to be idle")
    first, second = _results_first(first), _results_first(second)
    second = _in_order_of(first, replace(second, qregs=first.qregs, body=remap(second.body, wires)), notes)
    bits = _shared_bits(first, second, len(first.result_bits) if ancillas else None, notes)
    names, body = _qubit_names(first), remap(first.body, {qubit: place for place, qubit in enumerate(qubits)})
    source = _with_result_bits(replace(first, qregs=(Register("q", count),), body=body), bits)
    other = _with_result_bits(replace(second, qregs=(Register("q", len(wires)),)), bits)
    return Aligned(source, other, tuple(names[q] for q in qubits), tuple(notes), tuple(wires[end] for end in final))


def _shared_bits(first: Program, second: Program, wanted: int | None, notes: list[str]) -> int:
    """The number of result bits that are compared: as `wanted`, or else all."""
    counts = len(first.result_bits), len(second.result_bits)
    bits = max(counts) if wanted is None else wanted
    if counts[0] != counts[1]:
        rule = "are ignored" if bits < max(counts) else "must stay 0"
        notes.append(f"they have {counts[0]} and {counts[1]} bits; the further ones {rule}")
    return bits


def on_shared_domain(source: Program, other: Program) -> tuple[Program, list[int]]:
    """The source, defined only on the inputs where both bound programs are, and the qubits that must start in |0>."""
    own, others = _zeroed(source), {qubit for qubit in _zeroed(other) if qubit < source.num_qubits}
    keep_zero = Data(amplitudes=(1 + 0j, 0j))
    demands = tuple(Gate("state_preparation", (qubit,), data=keep_zero) for qubit in sorted(others - own))
    return replace(source, body=demands + source.body) if demands else source, sorted(own | others)


def _zeroed(program: Program) -> set[int]:
    has_domain = any(LIBRARY[name].zeroed(4) for name in gate_names(program) if name in LIBRARY)
    return set(lower(program.body, THOROUGH).zeroed) if has_domain else set()


def _reordered(registers: tuple[Register, ...], order: tuple[Register, ...]) -> dict[int, int]:
    starts = {register: wires[0] for register, wires in spans(order)}
    return {wire: starts[register] + index for register, wires in spans(registers) for index, wire in enumerate(wires)}


def _results_first(program: Program) -> Program:
    order = tuple(sorted(program.cregs, key=lambda register: register.is_variable))
    if order == program.cregs:
        return program
    return replace(program, cregs=order, body=remap(program.body, bits=_reordered(program.cregs, order)))


def _in_order_of(first: Program, second: Program, notes: list[str]) -> Program:
    """Wires are matched in the order of declaration, unless both declare the same registers."""
    if first.qregs != second.qregs and set(first.qregs) == set(second.qregs):
        notes.append("they declare the same quantum registers in different orders; these are matched by name")
        second = replace(second, qregs=first.qregs, body=remap(second.body, _reordered(second.qregs, first.qregs)))
    order = (*(one for one in first.cregs if not one.is_variable), *(one for one in second.cregs if one.is_variable))
    if order != second.cregs and set(order) == set(second.cregs):
        notes.append("they declare the same classical registers in different orders; these are matched by name")
        second = replace(second, cregs=order, body=remap(second.body, bits=_reordered(second.cregs, order)))
    return second


def _with_result_bits(program: Program, count: int) -> Program:
    """With idle bits between its results and its variables, up to this many results."""
    have = len(program.result_bits)
    if have >= count:
        return program
    variables = [register for register in program.cregs if register.is_variable]
    results = [register for register in program.cregs if not register.is_variable]
    places = [bit if bit < have else bit + count - have for bit in range(program.num_bits)]
    cregs = (*results, Register("idle", count - have, "loose"), *variables)
    return replace(program, cregs=cregs, body=remap(program.body, bits=places))
