"""Both sides of a comparison as plain lists of steps, which is all that the wide methods follow."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from qfuzz.oracles.limits import Undecided
from qfuzz.oracles.plan import Choice, Loop, Plan, Steps, Tape, TapeGate
from qfuzz.oracles.wide.parities import ALWAYS, NEVER, Outcome, Parity, all_of, are_equal, digits_of
from qfuzz.program import form
from qfuzz.program.gates import GATES, Matrix

FLIP = GATES["x"].matrix().tobytes()


class Measure(NamedTuple):
    wire: int
    outcome: Outcome


class Reset(NamedTuple):
    wire: int


class Conditional(NamedTuple):
    condition: Parity
    gate: TapeGate


Step: TypeAlias = TapeGate | Measure | Reset | Conditional


def wires_of(step: Step) -> tuple[int, ...]:
    if isinstance(step, Measure | Reset):
        return (step.wire,)
    gate = step.gate if isinstance(step, Conditional) else step
    return gate.controls + gate.wires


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
        for step in steps if guard else ():
            if isinstance(step, Tape):
                self._add_gates(step, guard)
            elif isinstance(step, Choice):
                self._choose(step, guard)
            elif isinstance(step, form.Assign):
                self._assign(step, guard)
            elif isinstance(step, Loop | form.Break | form.Continue):
                raise Undecided("it has a loop whose length depends on its bits")
            elif guard != ALWAYS:
                raise Undecided("it measures or resets under a condition")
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
        subject, taken, listed = digits_of(choice.subject, self.bits), NEVER, set()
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

    def _measure(self, measure: form.Measure) -> None:
        for wire, bit in zip(measure.qubits, measure.bits, strict=True):
            outcome = Outcome(bit, self._measured[bit])
            self._measured[bit] += 1
            flips: list[Step] = [TapeGate(FLIP, (wire,), (), ())] if bit in measure.inverted else []
            self.steps += [*flips, Measure(wire, outcome), *flips]
            self.bits[bit] = frozenset([outcome])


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
