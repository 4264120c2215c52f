"""Comparing two circuits of an SDK by qfuzz's reference semantics."""

from __future__ import annotations

import contextlib
import json
import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, Literal

from qfuzz.api.sdks import pair_up
from qfuzz.api.symbolic_angles import formulas_of
from qfuzz.crashes.reproducer.prove import describe_witness
from qfuzz.crashes.text import first_lines
from qfuzz.oracles.equivalence import WIDE_ABOVE, Comparison, Output, compare, find_place, find_witness
from qfuzz.oracles.formulas import reading_for
from qfuzz.oracles.limits import CAMPAIGN, EQUAL, THOROUGH, Undecided, wrong_above
from qfuzz.oracles.symbols import compare_over_symbols
from qfuzz.program import codec
from qfuzz.program.features import Feature, features_of
from qfuzz.program.form import Data, Gate, Program, Reset
from qfuzz.targets.contract import Contract, Keeps
from qfuzz.targets.host.adapter import Unreadable
from qfuzz.targets.pairing import Pairing

LEAST_TOLERANCE = 1e-12  # floating point proves nothing finer
LONGEST_DRAWING = 40  # lines
LARGEST_DRAWN = 20_000  # qubits times operations; an SDK takes minutes to draw a circuit for a whole device
MOST_MISFITS = 10


class NotEquivalent(AssertionError):
    """The circuits differ. `distance` is about 1 for a wrong gate, and linear in a wrong angle."""

    def __init__(self, message: str, distance: float = math.nan) -> None:
        super().__init__(message)
        self.distance = distance


class CannotCompare(Exception):
    """Neither equivalence nor a difference is proved: the circuits are too large, or hold something unknown."""


def assert_equivalent(
    before: Any,
    after: Any,
    *,
    phase: bool = False,
    from_zero: bool = False,
    distribution: bool = False,
    atol: float = EQUAL,
    initial: Mapping[Any, Any] | None = None,
    final: Mapping[Any, Any] | None = None,
    allow: Literal["sampled"] | None = None,
    target: Any = None,
) -> None:
    """Raises `NotEquivalent` unless `after` does what `before` does, on every input and up to global phase.

    Both are circuits of one SDK, such as Qiskit; `after` may be a pytket `CompilationUnit`. Layouts and implicit
    permutations are followed, on both sides. `initial` and `final` override them, and map each qubit of `before` to the
    qubit of `after` on which it starts and ends. Symbols stand for any real number.

    `phase` also compares the global phase of unitary circuits, `from_zero` tries only the all-zero input, and
    `distribution` compares only the probabilities of the measured results. With a `target`, such as a backend,
    `after` must also keep to its gates and its connectivity.

    Raises `CannotCompare` where there is no proof either way. `allow="sampled"` accepts agreement on a sample instead.
    """
    __tracebackhide__ = True
    if not 0 <= atol < math.inf:
        raise ValueError(f"atol must be a number from 0 up, not {atol!r}")
    if allow not in (None, "sampled"):
        raise ValueError(f'allow must be "sampled" or None, not {allow!r}')
    found_pairing, adapter = pair_up(before, after)
    pairing = _placed(found_pairing, initial, final)
    contract = Contract(phase, from_zero, Keeps.DISTRIBUTION if distribution else Keeps.STATE)
    if target is not None:
        if pairing.misfits is None:
            raise TypeError("qfuzz knows no targets for circuits of this SDK")
        if problems := list(dict.fromkeys(pairing.misfits(getattr(after, "circuit", after), target))):
            more = [f"and {len(problems) - MOST_MISFITS} more"] * (len(problems) > MOST_MISFITS)
            raise NotEquivalent("\n  ".join(["`after` does not fit the target:", *problems[:MOST_MISFITS], *more]))
    check = partial(_check, adapter=adapter, contract=contract, atol=max(atol, LEAST_TOLERANCE), allow=allow)
    if pairing.otherwise is None or initial is not None or final is not None:
        check(pairing)
        return
    try:
        check(pairing)
    except (NotEquivalent, CannotCompare) as first:
        try:
            check(pairing.otherwise)
        except NotEquivalent:
            raise first from None


def _check(pairing: Pairing, adapter: Any, contract: Contract, atol: float, allow: str | None) -> None:
    __tracebackhide__ = True

    def compare_at(values: Data, tolerance: float) -> Comparison:
        __tracebackhide__ = True
        source, output = read_pair(pairing, adapter, values)
        source = reading_for(source, output, contract, tolerance)
        result = compare(source, output, contract, THOROUGH, tolerance=tolerance)
        if result.exceeds(tolerance):
            distance = result.distance - result.slack
            summary = [f"the circuits differ by {'at least ' * result.may_be_more}{distance:.3g}"]
            if math.isfinite(distance) and (place := find_place(source, output, contract, tolerance)):
                summary.append(f"They part ways {place.describe(partial(_name_in_before, pairing))} of `before`.")
            summary += _clues(source, output, contract, distance, tolerance)
            raise NotEquivalent(_explain(summary, pairing, adapter, values, _is_drawn(source, output)), distance)
        if contract.phase and result.phase is not None and abs(result.phase) > tolerance:
            summary = [f"`after` has an extra global phase of {result.phase / math.pi:.4g}π"]
            raise NotEquivalent(
                _explain(summary, pairing, adapter, values, _is_drawn(source, output)), abs(result.phase)
            )
        if result.misses_phase:
            raise Undecided("no difference shows, but the global phase cannot be compared at this width")
        if values and result.proved and any(map(_has_fractional_power, (source, output.program))):
            doubt = (
                "no difference shows at the values tried for the symbols, but a fractional power may jump between them"
            )
            return result._replace(proved=False, bound=math.inf, doubt=doubt)
        return result

    try:
        symbols = sorted(pairing.symbols)
        formulas = [formulas_of(pairing.formulas(side), symbols) for side in (pairing.before, pairing.after)]
        found, _ = compare_over_symbols(formulas, compare_at, atol)
    except Unreadable as reason:
        raise CannotCompare(f"qfuzz cannot read {reason}") from None
    except Undecided as reason:
        raise CannotCompare(str(reason)) from None
    if not found.proved and not found.is_sampled_pass(atol):
        raise CannotCompare(found.doubt)
    if not found.proved and allow is None:
        raise CannotCompare(f'{found.doubt}; to accept a sample, pass allow="sampled"')


def _has_fractional_power(program: Program) -> bool:
    return Feature.FRACTIONAL_POWER in features_of(program)


def _placed(pairing: Pairing, initial: Mapping[Any, Any] | None, final: Mapping[Any, Any] | None) -> Pairing:
    def places(name: str, mapping: Mapping[Any, Any]) -> list[Any]:
        found = [mapping.get(qubit) for qubit in pairing.qubits]
        if None in found or len(set(found)) < len(found):
            raise ValueError(f"`{name}` must give each qubit of `before` a qubit of its own")
        if pairing.places is not None and not set(found) <= set(pairing.places):
            raise ValueError(f"`{name}` must map to qubits of `after`")
        return found

    if initial is not None:
        pairing = replace(pairing, initial=places("initial", initial), final=places("initial", initial))
    return pairing if final is None else replace(pairing, final=places("final", final))


def read_pair(pairing: Pairing, adapter: Any, values: Mapping[str, float]) -> tuple[Program, Output]:
    def read(circuit: Any, wires: list[Any], bits: list[Any]) -> Program:
        body, num_bits = adapter.read(adapter.toolkit.bind(circuit, values) if values else circuit, wires, bits)
        return Program.of(len(wires), codec.decode_block(json.loads(json.dumps(body))), num_bits)

    source = read(pairing.before, pairing.qubits, pairing.bits)
    if scratch := source.num_bits - len(pairing.bits):  # variables are no part of the result
        variables = replace(source.cregs[0], name="scratch", size=scratch, kind="uint")
        source = replace(source, cregs=(*Program.of(0, (), len(pairing.bits)).cregs, variables))
    wires = list(dict.fromkeys([*pairing.initial, *pairing.final, *adapter.toolkit.wires_of(pairing.after)]))
    final = tuple(map(wires.index, pairing.final))
    source, compiled = _with_open_ends(pairing, wires, source, read(pairing.after, wires, pairing.final_bits))
    return source, Output(compiled, final, pairing.inputs)


def _with_open_ends(pairing: Pairing, wires: list[Any], source: Program, compiled: Program) -> tuple[Program, Program]:
    """What `before` creates or discards narrows the comparison. Where only `after` does, it resets the qubit."""
    created, discarded = (
        {pairing.qubits.index(qubit) for qubit in marked(pairing.before) if qubit in pairing.qubits}
        for marked in (pairing.created, pairing.discarded)
    )
    starts = {wires.index(qubit) for qubit in pairing.created(pairing.after) if qubit in pairing.initial} - created
    ends = {wires.index(qubit) for qubit in pairing.discarded(pairing.after) if qubit in wires}
    ends.update(wires.index(pairing.final[qubit]) for qubit in discarded)
    zeros = [Gate("state_preparation", (qubit,), data=Data(amplitudes=(1 + 0j, 0j))) for qubit in sorted(created)]
    return (
        replace(source, body=(*zeros, *source.body, *_resets(discarded))),
        replace(compiled, body=(*_resets(starts), *compiled.body, *_resets(ends))),
    )


def _resets(qubits: set[int]) -> list[Reset]:
    return [Reset((qubit,)) for qubit in sorted(qubits)]


def _clues(source: Program, output: Output, contract: Contract, distance: float, atol: float) -> Iterator[str]:
    if not math.isfinite(distance):
        yield "An angle is not a finite real number."
        return
    with contextlib.suppress(Undecided):
        witness = find_witness(source, output, contract, THOROUGH, atol)
        seen = f", in the expectation of {witness.observable}" if witness.observable else ""
        yield f"It shows on the input {describe_witness(witness)}{seen}."
    with contextlib.suppress(Undecided):
        if distance < wrong_above(0):
            yield "That is small; if the compiler approximates on purpose, raise atol."
        weaker = [(replace(contract, zero_inputs=True), "They agree on the all-zero input (from_zero=True).")]
        if source.result_bits:
            agree = "Their measured results agree (distribution=True); the states left behind do not."
            weaker.append((replace(contract, keeps=Keeps.DISTRIBUTION), agree))
        budget = CAMPAIGN if source.num_qubits > WIDE_ABOVE else THOROUGH
        for other, clue in weaker:
            if other != contract and compare(source, output, other, budget, atol, atol).bound <= atol:
                yield clue


def _name_in_before(pairing: Pairing, index: int) -> str:
    qubit = pairing.qubits[index]
    return str(qubit) if pairing.places is None else f"qubit {pairing.before.qubits.index(qubit)}"


def _is_drawn(source: Program, output: Output) -> bool:
    return all(side.num_qubits * len(side.body) <= LARGEST_DRAWN for side in (source, output.program))


def _explain(summary: list[str], pairing: Pairing, adapter: Any, values: Mapping[str, float], draws: bool) -> str:
    lines = list(summary)
    if values:
        unit = pairing.symbol_unit
        lines.append(f"Symbols: {', '.join(f'{name} = {value / unit:.6g}' for name, value in values.items())}")
    if not pairing.qubits == pairing.initial == pairing.final:
        name = pairing.label
        starts, ends = (
            ", ".join(str(name(qubit)) for qubit in side[: pairing.inputs]) for side in (pairing.initial, pairing.final)
        )
        lines.append(f"The qubits were taken to start on {starts} and to end on {ends}.")
    for title, circuit in (("before", pairing.before), ("after", pairing.after)) * draws:
        try:
            drawing = first_lines(adapter.draw(circuit), LONGEST_DRAWING).splitlines()
        except Exception as error:  # the SDKs' drawers have bugs too, which must not hide the verdict
            drawing = [f"(the SDK cannot draw it: {error!r})"]
        lines += [f"{title}:", *(line[:200] for line in drawing)]
    return "\n".join(lines)
