"""Whether two programs mean the same, up to global phase."""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from qfuzz.files.alignment import Aligned, align, on_shared_domain
from qfuzz.oracles.equivalence import Witness, compare, find_witness
from qfuzz.oracles.limits import THOROUGH, Undecided
from qfuzz.program.form import Data, Program
from qfuzz.program.validate import InvalidProgram
from qfuzz.program.walk import bound, free_symbols
from qfuzz.sandbox.vetting import draw_bindings
from qfuzz.targets.contract import UP_TO_PHASE, Contract

BINDINGS = 4
_MOST_AMPLITUDES = {"json": 4096, "text": 8}


@dataclass(frozen=True)
class Sameness:
    """`reason` says why it is undecided. The witness acts on `qubits`, with the symbols set to `values`."""

    verdict: Literal["equivalent", "different", "undecided"]
    tolerance: float
    distance: float | None = None
    reason: str | None = None
    witness: Witness | None = None
    qubits: tuple[str, ...] = ()
    values: Data = field(default_factory=Data)
    notes: tuple[str, ...] = ()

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
        own = {name: getattr(self, name) for name in ("verdict", "distance", "tolerance", "reason")}
        return {**own, "witness": witness, "notes": list(self.notes)}

    def lines(self) -> Iterator[str]:
        measured = "" if self.distance is None else f"distance {self.distance:.3g} (tolerance {self.tolerance:g})"
        yield f"{self.verdict}: {'; '.join(filter(None, (self.reason, measured)))}"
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


def judge(
    first: Program, second: Program, tolerance: float = 1e-6, *, ancillas: bool = False, from_zero: bool = False
) -> Sameness:
    pair, contract = align(first, second, ancillas), replace(UP_TO_PHASE, zero_inputs=from_zero)
    notes = list(pair.notes)
    symbols = set(free_symbols(first.body)), set(free_symbols(second.body))
    if any(symbols):
        notes.append(f"symbols are matched by name, and tried at {BINDINGS} sets of values")
    if unshared := sorted(symbols[0] ^ symbols[1]):
        notes.append(f"only one of them uses {', '.join(unshared)}")
    try:
        bindings = draw_bindings(first.body + second.body, BINDINGS) or (Data(),)
    except InvalidProgram as reason:
        return Sameness("undecided", tolerance, reason=str(reason), notes=tuple(notes))
    results = []
    for values in bindings:
        results.append(_judge_bound(pair, values, contract, tolerance))
        if results[-1].verdict == "different":
            break
    worst = max(results, key=lambda one: (one.verdict == "different", one.verdict == "undecided", one.distance or 0))
    if worst.verdict == "different" and first.num_qubits != second.num_qubits and not ancillas:
        notes.append("if the further qubits are ancillas that start in |0>, pass --ancillas")
    return replace(worst, notes=(*notes, *worst.notes))


def _judge_bound(pair: Aligned, values: Data, contract: Contract, tolerance: float) -> Sameness:
    source, other = (bound(program, values) if values else program for program in (pair.source, pair.other))
    try:
        source, zeroed = on_shared_domain(source, other)
        result = compare(source, other, contract, THOROUGH)
    except Undecided as reason:
        return Sameness("undecided", tolerance, reason=str(reason))
    names = ", ".join(pair.qubit_names[qubit] for qubit in zeroed)
    notes = (f"compared only on inputs with {names} in |0>, where both are defined",) if zeroed else ()
    found = Sameness("equivalent", tolerance, float(result.distance), notes=notes)
    if max(result.distance, result.slack) <= tolerance:
        return found
    if result.distance - result.slack <= tolerance:
        return replace(found, verdict="undecided", reason=f"loops were cut short, which may explain {result.slack:.3g}")
    try:
        witness = find_witness(source, other, contract, THOROUGH)
    except Undecided as reason:
        return replace(found, verdict="different", notes=(*notes, f"no witness: {reason}"))
    qubits = tuple(pair.qubit_names[qubit] for qubit in witness.qubits)
    return replace(found, verdict="different", witness=witness, qubits=qubits, values=values)
