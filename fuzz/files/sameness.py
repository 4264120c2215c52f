"""Whether two programs mean the same."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from qfuzz.files.alignment import Aligned, Layout, align, on_shared_domain
from qfuzz.oracles.equivalence import Comparison, Output, Witness, compare, find_place, find_witness
from qfuzz.oracles.limits import EQUAL, THOROUGH, Undecided
from qfuzz.oracles.symbols import compare_over_symbols
from qfuzz.program.errors import UsageError
from qfuzz.program.form import Data, Measure, Program
from qfuzz.program.qasm import Readings
from qfuzz.program.walk import bound, free_symbols, walk_deep
from qfuzz.targets.contract import Contract, Keeps

_MOST_AMPLITUDES = {"json": 4096, "text": 8}
_NO_PHASE = "they measure, reset or hold an object without a defined phase, so they have no global phase to compare"


class _ExtraPhase(Exception):
    """Holds the comparison of programs that differ in global phase alone, and the values of their symbols."""


@dataclass(frozen=True)
class Sameness:
    """`reason` says why it is undecided. The witness acts on `qubits`, with the symbols set to `values`.

    An "equivalent" that is not `proved` rests on a sample, which the user allowed.
    """

    verdict: Literal["equivalent", "different", "undecided"]
    tolerance: float
    distance: float | None = None
    reason: str | None = None
    witness: Witness | None = None
    qubits: tuple[str, ...] = ()
    values: Data = field(default_factory=Data)
    notes: tuple[str, ...] = ()
    proved: bool = False
    method: str | None = None
    place: str | None = None  # where wide programs part ways
    is_at_least: bool = False  # the distance is a lower bound

    @property
    def exit_status(self) -> int:
        return {"equivalent": 0, "different": 1, "undecided": 3}[self.verdict]

    def _amplitudes(self, most: int) -> dict[str, complex]:
        """The largest ones of a witness that is no product state, by basis state."""
        given = self.witness.amplitudes if self.witness and self.witness.label is None else ()
        largest = heapq.nlargest(most, range(len(given)), key=lambda index: abs(given[index]))
        return {f"{index:0{len(self.qubits)}b}": given[index] for index in sorted(largest) if abs(given[index]) > 1e-9}

    def as_json(self) -> dict[str, Any]:
        amplitudes = {key: [z.real, z.imag] for key, z in self._amplitudes(_MOST_AMPLITUDES["json"]).items()}
        witness = self.witness and {
            "qubits": list(self.qubits),
            "state": self.witness.label,
            "amplitudes": amplitudes or None,
            "observable": self.witness.observable,
            "symbols": dict(self.values),
            "distance": self.witness.distance,
        }
        own = {
            name: getattr(self, name)
            for name in ("verdict", "proved", "method", "distance", "tolerance", "reason", "place")
        }
        return {**own, "witness": witness, "notes": list(self.notes)}

    def lines(self) -> Iterator[str]:
        size = f"distance {'at least ' * self.is_at_least}{self.distance or 0:.3g} (tolerance {self.tolerance:g})"
        measured = "" if self.distance is None else size
        verdict = "equivalent on a sample" if self.verdict == "equivalent" and not self.proved else self.verdict
        yield f"{verdict}: {'; '.join(filter(None, (self.reason, measured)))}"
        if self.method and self.verdict != "different":
            yield f"{'proved' if self.proved else 'not proved'}; method: {self.method}"
        if self.place:
            yield f"they part ways {self.place}"
        if self.witness is not None:
            shown = self._amplitudes(_MOST_AMPLITUDES["text"])
            state = " + ".join(f"({z.real:.4g}{z.imag:+.4g}i)|{key}>" for key, z in shown.items())
            state += " + …" if shown and sum(abs(z) ** 2 for z in shown.values()) < 1 - 1e-9 else ""
            yield f"witness input: {state or f'|{self.witness.label}>'} on {', '.join(self.qubits)}"
            if self.values:
                yield f"with {', '.join(f'{name} = {value!r}' for name, value in self.values.items())}"
            if self.witness.observable:
                yield f"seen in the expectation of {self.witness.observable}"
            yield f"on that input they differ by {self.witness.distance:.3g}"
        yield from (f"note: {note}" for note in self.notes)


def judge_readings(first: Readings, second: Readings, tolerance: float = EQUAL, **options: Any) -> Sameness:
    """As `judge`, under both conventions for the phase of `U`. A verdict stands only if they agree on it."""
    if reason := _why_inputs_do_not_match(first, second, options):
        return Sameness("undecided", tolerance, reason=reason)
    usual = judge(first.qiskit, second.qiskit, tolerance, **options)
    usual = replace(usual, notes=(*dict.fromkeys(first.notes + second.notes), *usual.notes))
    if usual.verdict == "undecided" or all(side.qiskit is side.specification for side in (first, second)):
        return usual
    specified = judge(first.specification, second.specification, tolerance, **options)
    if specified.verdict == usual.verdict:
        return replace(specified, notes=usual.notes) if usual.proved and not specified.proved else usual
    reason = (
        f"the verdict depends on the convention for the phase of U: {usual.verdict} with Qiskit's, and "
        f"{specified.verdict} with that of the OpenQASM 3 specification"
    )
    return Sameness("undecided", tolerance, reason=reason, notes=usual.notes)


def _why_inputs_do_not_match(first: Readings, second: Readings, options: dict[str, Any]) -> str | None:
    """The qubits that stand for integer inputs must line up, and must tell which value was drawn."""
    if first.inputs != second.inputs:
        return "they do not declare the same integer inputs, with the same names and widths"
    if first.inputs and (first.qiskit.num_qubits != second.qiskit.num_qubits or options.get("layout")):
        return "programs with integer inputs are compared only on the same qubits"
    if first.inputs and options.get("distribution") and options.get("from_zero"):
        return "--distribution with --from-zero would average over the integer inputs; leave out one of the two"
    return None


def judge(
    first: Program,
    second: Program,
    tolerance: float = EQUAL,
    *,
    ancillas: bool = False,
    from_zero: bool = False,
    allow_sampled: bool = False,
    phase: bool = False,
    distribution: bool = False,
    layout: Layout | None = None,
) -> Sameness:
    """Raises `UsageError` where the options do not fit the programs."""
    pair = align(first, second, ancillas, layout)
    contract = Contract(phase, from_zero, Keeps.DISTRIBUTION if distribution else Keeps.STATE)
    if distribution and not any(isinstance(op, Measure) for side in (first, second) for op in walk_deep(side.body)):
        raise UsageError("--distribution compares measured results, and neither program measures anything")
    notes = list(pair.notes)
    symbols = set(free_symbols(first.body)), set(free_symbols(second.body))
    if any(symbols):
        notes.append("symbols are matched by name, and stand for any real number")
    if unshared := sorted(symbols[0] ^ symbols[1]):
        notes.append(f"only one of them uses {', '.join(unshared)}")

    def compare_at(values: Data, tolerance: float) -> Comparison:
        source, other, zeroed = _bound_sides(pair, values)
        names = ", ".join(pair.qubit_names[qubit] for qubit in zeroed)
        if zeroed and (note := f"compared only on inputs with {names} in |0>, where both are defined") not in notes:
            notes.append(note)
        found = compare(source, other, contract, THOROUGH, tolerance=tolerance)
        if not phase or found.exceeds(tolerance):
            return found
        if found.misses_phase:
            raise Undecided("no difference shows, but the global phase cannot be compared at this width")
        if found.phase is None and _NO_PHASE not in notes:
            notes.append(_NO_PHASE)
        if abs(found.phase or 0) <= tolerance:
            return found
        raise _ExtraPhase(found, values)

    try:
        found, values = compare_over_symbols((pair.source, pair.other), compare_at, tolerance)
    except Undecided as reason:
        return Sameness("undecided", tolerance, reason=str(reason), notes=tuple(notes))
    except _ExtraPhase as extra:
        found, values = extra.args
        angle = found.phase or 0
        turn = f"their global phases are {abs(angle) / math.pi:.4g}π apart"
        result = Sameness("different", tolerance, 2 * abs(math.sin(angle / 2)), turn, values=values, notes=tuple(notes))
        return replace(result, proved=True, method=found.method)
    if not found.exceeds(tolerance):
        result = Sameness(
            "equivalent", tolerance, found.distance + found.slack, notes=tuple(notes), method=found.method
        )
        if found.proved:
            return replace(result, proved=True)
        if pair.source.body == pair.other.body and layout is None:
            return replace(result, distance=0.0, proved=True, method="same operations")
        if not found.is_sampled_pass(tolerance):
            return replace(result, verdict="undecided", reason=found.doubt)
        advice = "to accept a sample, pass --allow sampled"
        return (
            result
            if allow_sampled
            else replace(result, verdict="undecided", reason=found.doubt, notes=(*notes, advice))
        )
    if first.num_qubits != second.num_qubits and not ancillas and layout is None:
        notes.append("if the further qubits are ancillas that start in |0>, pass --ancillas")
        notes.append("if the second program is laid out on a device, pass --initial and --final")
    result = Sameness("different", tolerance, found.distance, values=values, proved=True, method=found.method)
    source, other, _ = _bound_sides(pair, values)
    if found.may_be_more:
        result = replace(result, distance=found.distance - found.slack, is_at_least=True)
    if place := find_place(source, other, contract, tolerance):
        whose = "second" if ancillas and layout is None and first.num_qubits > second.num_qubits else "first"
        result = replace(result, place=f"{place.describe(pair.qubit_names.__getitem__)} of the {whose} program")
    try:
        witness = find_witness(source, other, contract, THOROUGH, tolerance)
    except Undecided as reason:
        return replace(result, notes=(*notes, f"no witness: {reason}"))
    qubits = tuple(pair.qubit_names[qubit] for qubit in witness.qubits)
    return replace(result, witness=witness, qubits=qubits, notes=tuple(notes))


def _bound_sides(pair: Aligned, values: Data) -> tuple[Program, Output, list[int]]:
    """With the qubits that must start in |0>."""
    source, other = (bound(program, values) if values else program for program in (pair.source, pair.other))
    source, zeroed = on_shared_domain(source, other)
    return source, Output(other, pair.final), zeroed
