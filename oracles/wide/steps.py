"""Both sides of a comparison as plain lists of steps, which is all that the wide methods follow."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from qfuzz.oracles.limits import Undecided
from qfuzz.oracles.plan import Plan, Tape, TapeGate
from qfuzz.program import form
from qfuzz.program.gates import GATES, Matrix

_FLIP = GATES["x"].matrix().tobytes()


class Measure(NamedTuple):
    wire: int
    bit: int


class Reset(NamedTuple):
    wire: int


Step: TypeAlias = TapeGate | Measure | Reset


@dataclass(frozen=True)
class Sides:
    """Both sides act on `wires` wires, and end with each qubit where it started. The first `free` take any input."""

    source: list[Step]
    output: list[Step]
    wires: int
    free: int
    bits: tuple[int, ...]  # those of the result
    keeps_state: bool


def steps_of(plan: Plan) -> list[Step]:
    if plan.partial:
        raise Undecided("it has an object that is defined on some inputs only")
    return [*_steps(plan), *(Measure(*pair) for pair in plan.pending.items())]


def _steps(plan: Plan) -> Iterator[Step]:
    for step in plan.steps:
        if isinstance(step, Tape):
            yield from (gate for gate in step.gates() if gate.wires or gate.controls)
        elif isinstance(step, form.Reset):
            yield from map(Reset, step.qubits)
        elif isinstance(step, form.Measure):
            for wire, bit in zip(step.qubits, step.bits, strict=True):
                flips: list[Step] = [TapeGate(_FLIP, (wire,), (), ())] if bit in step.inverted else []
                yield from [*flips, Measure(wire, bit), *flips]
        else:
            raise Undecided("it has classical control")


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
