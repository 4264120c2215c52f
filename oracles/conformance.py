"""Judges the form of an output: the rules that its recipe checked, and whether exported text is OpenQASM at all."""

from __future__ import annotations

import math
from dataclasses import replace

from qfuzz.oracles.crash import scrub
from qfuzz.oracles.equivalence import Output
from qfuzz.oracles.limits import Undecided
from qfuzz.oracles.verdict import PASSED, Judgement, Kind, Verdict
from qfuzz.program import form
from qfuzz.program.form import Program
from qfuzz.program.walk import bind, remap, walk_deep
from qfuzz.targets.host.answers import QasmOutput, Raised

_SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9, "ps": 1e-12}
_SLIPS = {"LookupError", "ValueError", "StopIteration"}  # what Python's own functions raise on a wrong assumption
UNREADABLE_TEXT = "invalid OpenQASM"
CHANGED_DELAYS = "changed delays"
NOT_FINITE = "angle not finite"
WRONG_VALUE = "wrong value"  # the rule that a law breaks


class Nonconforming(Exception):
    def __init__(self, judgement: Judgement) -> None:
        self.judgement = judgement


def judge_problems(problems: list[str]) -> Judgement:
    if (rule := problems[0].partition(":")[0]) == WRONG_VALUE:
        return Judgement(Verdict.FAIL, Kind.WRONG_VALUE, problems[0])
    return Judgement(Verdict.FAIL, Kind.INVALID_OUTPUT, "; ".join(problems), rule)


def require_finite(program: Program, output: Program) -> None:
    """Raises `Nonconforming`. Only a program with symbols can itself have an angle that is no number."""
    for gate in () if program.bindings else walk_deep(output.body):
        angles = gate.params if isinstance(gate, form.Gate) else ()
        if any(isinstance(angle, float) and not math.isfinite(angle) for angle in angles):
            raise Nonconforming(judge_problems([f"{NOT_FINITE}: the output has the angles {angles}"]))


def judge_own_error(raised: Raised) -> Judgement | None:
    """An error in a check of the output, with no frame of the compiler, is qfuzz's unless native code raised it."""
    modules = [module for module, _, _ in raised.frames]
    is_own = all(module == "<case>" or module.startswith("qfuzz.") for module in modules)
    is_native = "PanicException" in raised.classes or (raised.in_call and not _SLIPS & {*raised.classes})
    if raised.stage != "inspect" or not is_own or is_native:
        return None
    where = " < ".join(f"{function}:{line}" for _, function, line in reversed(raised.frames[-4:]))
    return Judgement(Verdict.ERROR, message=f"{raised.classes[0]}: {raised.message} (in qfuzz's check {where})")


def read_exported(answer: QasmOutput, source: Program) -> list[Output]:
    """The meaning of exported text, for each of the source's bindings."""
    from qfuzz.program import qasm

    try:
        program = qasm.read_text(answer.qasm, name="the export", strict=True)
    except qasm.QasmUnsupported as error:
        raise Undecided(str(error)) from error
    except qasm.QasmError as error:
        symptom = f"{UNREADABLE_TEXT}: {scrub(error.cause)}"
        raise Nonconforming(Judgement(Verdict.FAIL, Kind.INVALID_OUTPUT, str(error), symptom)) from error
    initial = _places(answer.initial, source.num_qubits)
    final = initial if answer.final is None else answer.final
    qubits = _renumbering(initial, program.num_qubits)
    bits = _renumbering(_places(answer.bits, source.num_bits), program.num_bits)
    body = remap(program.body, qubits, bits)
    width, num_bits = (
        max([count, *(new + 1 for new in places.values())])
        for count, places in ((len(initial), qubits), (source.num_bits, bits))
    )
    ends = tuple(qubit if wire is None else qubits.get(wire, qubit) for qubit, wire in enumerate(final))
    inputs = list(program.bindings[0]) if program.bindings else []
    names = answer.symbols or inputs
    known = source.bindings[0] if source.bindings else {}
    if len(names) != len(inputs) or not all(name in known for name in names) or len(set(ends)) < len(ends):
        raise Nonconforming(
            judge_problems([f"wrong declarations: the inputs are {inputs}, and the qubits end on {ends}"])
        )
    whole = Program.of(width, body, num_bits)
    return [
        Output(
            replace(whole, body=bind(body, {new: values[old] for new, old in zip(inputs, names, strict=True)})), ends
        )
        for values in source.bindings or [form.NO_DATA]
    ]


def _places(given: list[int | None] | None, count: int) -> list[int | None]:
    return list(range(count)) if given is None else given


def _renumbering(places: list[int | None], count: int) -> dict[int, int]:
    """Gives the text's wires the source's numbers, and the others the numbers after those."""
    numbers = {place: index for index, place in enumerate(places) if place is not None and place < count}
    others = [wire for wire in range(count) if wire not in numbers]
    return numbers | {wire: len(places) + index for index, wire in enumerate(others)}


def judge_delays(source: Program, output: Program) -> Judgement:
    """A format that keeps delays at all must keep their lengths, though it may change their units."""
    before, after = _delay_lengths(source), _delay_lengths(output)
    if not after or all(any(_same_length(new, old) for old in before) for new in after):
        return PASSED
    written = [", ".join(f"{length:g} {unit}" for length, unit in sorted(side)) for side in (before, after)]
    return Judgement(Verdict.FAIL, Kind.ROUNDTRIP, f"delays of {written[0]} became {written[1]}", CHANGED_DELAYS)


def _delay_lengths(program: Program) -> set[tuple[float, str]]:
    delays = (op for op in walk_deep(program.body) if isinstance(op, form.Delay))
    return {(op.duration * _SECONDS[op.unit], "s") if op.unit in _SECONDS else (op.duration, op.unit) for op in delays}


def _same_length(first: tuple[float, str], second: tuple[float, str]) -> bool:
    return first[1] == second[1] and math.isclose(first[0], second[0], rel_tol=1e-6)
