"""Both sides of a comparison as plain lists of steps, which is all that the wide methods follow."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from qfuzz.oracles.limits import Undecided
from qfuzz.oracles.plan import Choice, Loop, Plan, Steps, Tape, TapeGate
from qfuzz.oracles.wide.parities import (
    ALWAYS,
    NEVER,
    Outcome,
    Parity,
    all_of,
    any_of,
    are_equal,
    digits_of,
    outcomes_in,
)
from qfuzz.program import form
from qfuzz.program.expressions import bits_in
from qfuzz.program.gates import GATES, Matrix

FLIP = GATES["x"].matrix().tobytes()
NESTED = "it has a loop, or measures or resets under a condition"


class Measure(NamedTuple):
    wire: int
    outcome: Outcome


class Reset(NamedTuple):
    wire: int


class Conditional(NamedTuple):
    condition: Parity
    gate: TapeGate


class Nested(NamedTuple):
    """A loop, or a conditional body that measures or resets. It can only be compared with its like on the other side.

    It runs where `guard` holds. In its body, bit `b` starts as `Outcome(b, -1)`, and the `held` bits are results.
    """

    guard: Parity
    repeats: tuple[Parity, bool] | None  # a loop's condition, and whether that is first read after one round
    held: tuple[tuple[int, Parity], ...]  # the bits that it reads or writes, with their values before it
    outcomes: tuple[Outcome, ...]  # what it leaves in the bits that it writes
    wires: tuple[int, ...]
    body: Side

    @property
    def head(self) -> tuple[object, ...]:
        return self.guard, self.repeats, self.held, self.outcomes


Step: TypeAlias = TapeGate | Measure | Reset | Conditional | Nested


def wires_of(step: Step) -> tuple[int, ...]:
    if isinstance(step, Measure | Reset):
        return (step.wire,)
    if isinstance(step, Nested):
        return step.wires
    gate = step.gate if isinstance(step, Conditional) else step
    return gate.controls + gate.wires


def outcomes_read(step: Step) -> set[Outcome]:
    if isinstance(step, Nested):
        return outcomes_in(step.guard).union(*(outcomes_in(value) for _, value in step.held))
    return outcomes_in(step.condition) if isinstance(step, Conditional) else set()


def renamed(side: Side, names: Mapping[int, int]) -> Side:
    def rename(step: Step) -> Step:
        if isinstance(step, Measure | Reset):
            return step._replace(wire=names[step.wire])
        if isinstance(step, Conditional):
            return step._replace(gate=rename_gate(step.gate))
        if isinstance(step, Nested):
            return step._replace(wires=tuple(names[wire] for wire in step.wires), body=renamed(step.body, names))
        return rename_gate(step)

    def rename_gate(gate: TapeGate) -> TapeGate:
        return gate._replace(wires=tuple(names[w] for w in gate.wires), controls=tuple(names[w] for w in gate.controls))

    return replace(side, steps=list(map(rename, side.steps)))


@dataclass(frozen=True)
class Side:
    """`results` holds what each bit of the result ends as, and `phase` is the product of the gates on no wire."""

    steps: list[Step]
    results: tuple[Parity, ...]
    phase: complex
    is_unitary: bool
    has_logic: bool  # it reads or assigns bits


@dataclass(frozen=True, eq=False)
class Sides:
    """Both sides act on `wires` wires, and end with each qubit where it started. The first `free` take any input."""

    source: Side
    output: Side
    wires: int
    free: int
    bits: tuple[int, ...]  # those of the result
    keeps_state: bool

    @property
    def is_unitary(self) -> bool:
        return self.keeps_state and self.source.is_unitary and self.output.is_unitary

    @cached_property
    def spare(self) -> np.ndarray:
        """For each wire, whether it starts in |0> and the source leaves it alone."""
        spare = np.arange(self.wires) >= self.free
        if spare.any():
            spare[list({wire for step in self.source.steps for wire in wires_of(step)})] = False
        return spare

    @property
    def takes_any_input(self) -> bool:
        """On the wires that the source uses."""
        return bool(self.spare[self.free :].all())


def side_of(plan: Plan, result_bits: Sequence[int]) -> Side:
    if plan.partial:
        raise Undecided("it has an object that is defined on some inputs only")
    flat = _Flattening()
    flat.extend(plan.steps, ALWAYS)
    flat.extend([form.Measure(tuple(plan.pending), tuple(plan.pending.values()))], ALWAYS)
    results = tuple(flat.bits.get(bit, NEVER) for bit in result_bits)
    return Side(flat.steps, results, flat.phase, plan.is_unitary, flat.has_logic)


class _Flattening:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.bits: dict[int, Parity] = {}
        self.phase, self.has_logic = 1 + 0j, False
        self._measured: Counter[int] = Counter()

    def extend(self, steps: Steps, guard: Parity) -> None:
        if guard is not ALWAYS and guard and any(isinstance(step, form.Measure | form.Reset | Loop) for step in steps):
            self._nest(steps, guard, None)
            return
        for step in steps if guard else ():
            if isinstance(step, Tape):
                self._add_gates(step, guard)
            elif isinstance(step, Choice):
                self._choose(step, guard)
            elif isinstance(step, form.Assign):
                self._assign(step, guard)
            elif isinstance(step, Loop) and step.condition is not None:
                self._nest(step.rounds[0], guard, step)
            elif isinstance(step, Loop | form.Break | form.Continue):
                raise Undecided("it leaves a loop early")
            elif isinstance(step, form.Reset):
                self.steps += map(Reset, step.qubits)
            else:
                self._measure(step)

    def _add_gates(self, tape: Tape, guard: Parity) -> None:
        for gate in tape.gates():
            if gate.wires or gate.controls:
                self.steps.append(gate if guard is ALWAYS else Conditional(guard, gate))
            else:
                self.phase *= np.frombuffer(gate.entries, np.complex128)[0]

    def _choose(self, choice: Choice, guard: Parity) -> None:
        self.has_logic = True
        subject, taken, listed = digits_of(choice.subject, self.bits), NEVER, set[int]()
        for values, body in choice.cases:
            case = NEVER
            for value in set(values) - listed:
                case ^= are_equal(subject, digits_of(value, {})) if value >= 0 else NEVER
            listed.update(values)
            taken ^= case
            self.extend(body, _both(guard, case))
        self.extend(choice.default, _both(guard, ALWAYS ^ taken))

    def _assign(self, assign: form.Assign, guard: Parity) -> None:
        self.has_logic = True
        for bit, digit in zip(
            assign.bits, digits_of(assign.value, self.bits) + [NEVER] * len(assign.bits), strict=False
        ):
            old = self.bits.get(bit, NEVER)
            self.bits[bit] = old ^ all_of([guard, old ^ digit])

    def _nest(self, steps: Steps, guard: Parity, loop: Loop | None) -> None:
        self.has_logic, inner = True, _Flattening()
        inner.bits = {bit: frozenset([Outcome(bit, -1)]) for bit in sorted(set(_bits_in([loop] if loop else steps)))}
        before, repeats = dict(inner.bits), None
        if loop is not None and loop.condition is not None:
            repeats = any_of(digits_of(loop.condition, before)), loop.body_first
        inner.extend(steps, ALWAYS)
        if not (wires := tuple(dict.fromkeys(wire for step in inner.steps for wire in wires_of(step)))):
            raise Undecided("it has a loop without qubits")
        held = tuple((bit, self.bits.get(bit, NEVER)) for bit in before)
        outcomes = tuple(self._next_outcome(bit) for bit in before if inner.bits[bit] != before[bit])
        body = Side(inner.steps, tuple(inner.bits[bit] for bit in before), 1, False, inner.has_logic)
        self.steps.append(Nested(guard, repeats, held, outcomes, wires, body))

    def _next_outcome(self, bit: int) -> Outcome:
        outcome = Outcome(bit, self._measured[bit])
        self._measured[bit] += 1
        self.bits[bit] = frozenset([outcome])
        return outcome

    def _measure(self, measure: form.Measure) -> None:
        for wire, bit in zip(measure.qubits, measure.bits, strict=True):
            flips: list[Step] = [TapeGate(FLIP, (wire,), (), ())] if bit in measure.inverted else []
            self.steps += [*flips, Measure(wire, self._next_outcome(bit)), *flips]


def _bits_in(steps: Steps) -> Iterator[int]:
    for step in steps:
        if isinstance(step, form.Measure | form.Assign):
            yield from step.bits
        if isinstance(step, form.Assign):
            yield from bits_in(step.value)
        elif isinstance(step, Choice):
            yield from bits_in(step.subject)
            yield from _bits_in([inner for _, body in step.cases for inner in body] + step.default)
        elif isinstance(step, Loop):
            yield from bits_in(step.condition or 0)
            yield from _bits_in([inner for body in step.rounds for inner in body])


def _both(guard: Parity, condition: Parity) -> Parity:
    both = all_of([guard, condition])
    return ALWAYS if both == ALWAYS else both  # the very object, which is quicker to recognise


def full_matrix(entries: bytes, values: tuple[int, ...]) -> Matrix:
    """A gate's matrix on its controls, then its wires."""
    is_narrow = len(entries) << 2 * len(values) <= 1 << 12  # bytes
    return (_of_narrow_gate if is_narrow else _of_wide_gate)(entries, values)


def _with_controls(entries: bytes, values: tuple[int, ...]) -> Matrix:
    inner = np.frombuffer(entries, dtype=np.complex128)
    size = round(len(inner) ** 0.5)
    start = size * sum(value << place for place, value in enumerate(reversed(values)))
    matrix = np.eye(size << len(values), dtype=np.complex128)
    matrix[start : start + size, start : start + size] = inner.reshape(size, size)
    return matrix


_of_narrow_gate = lru_cache(maxsize=1 << 12)(_with_controls)
_of_wide_gate = lru_cache(maxsize=8)(_with_controls)  # these take megabytes
