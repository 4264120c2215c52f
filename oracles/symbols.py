"""The values at which programs with symbols are compared, and what agreement at those values shows."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator, Mapping, Sequence

from qfuzz.program.expressions import evaluate_angle, is_symbolic, symbols_in
from qfuzz.program.form import Angle, Arith, Block, Call, Data, For, Gate, Program, is_fractional_power, per_program
from qfuzz.program.walk import blocks_of, free_symbols, walk

# The first range suits roots, logarithms and inverse sines. A rotation's period is 4π, and that of a scaled angle is
# any multiple of it; the last ranges bring out a coefficient that is slightly off.
_RANGES = (
    (0.05, 0.95),
    *((-reach, reach) for reach in (1, math.pi, 2 * math.pi, 4 * math.pi, 4 * math.pi, 100, 1e4, 1e7)),
)
_ATTEMPTS = 8
_PRECISION = 1e-15  # of a number, after a few operations
HIGHEST_SMOOTH_POWER = 8
MARGIN = 10  # by which the distance at every value must stay below the tolerance, to vouch for the values between
ROUGH = "no difference shows at the values tried for the symbols, but an angle is not a smooth function of them"
NARROW = "the values tried for the symbols come too near the tolerance to vouch for the others"


def draw_values(names: Sequence[str]) -> Iterator[list[Data]]:
    """For each range, sets of values to choose from: the first at which the programs are defined is to be used.

    Each range is followed by its mirror image, so that every symbol takes both signs at every size.
    """
    rng = random.Random(0)
    for low, high in _RANGES:
        choices = [Data({name: rng.uniform(low, high) for name in names}) for _ in range(_ATTEMPTS)]
        yield choices
        yield [Data({name: -value for name, value in values.items()}) for values in choices]


def rounding_at(block: Block, values: Mapping[str, float]) -> float:
    """How far floating point may move a program at these values; it grows with the angles. Raises `BadAngle`."""
    total = 0.0
    for op in block:
        if isinstance(op, Gate | Call) and any(map(is_symbolic, op.params)):
            own = sum(_size(param, values) for param in op.params) * _PRECISION
            if isinstance(op, Call):
                given = (evaluate_angle(param, values) for param in op.params)
                own += rounding_at(op.definition.body, dict(zip(op.definition.params, given, strict=True)))
            total += own
        elif isinstance(op, For):
            last = {op.variable: float(op.values[-1])} if op.variable and op.values else {}
            total += len(op.values) and len(op.values) * rounding_at(op.body, {**values, **last})
        else:
            total += sum(rounding_at(body, values) for body in blocks_of(op))
    return total


def _size(angle: Angle, values: Mapping[str, float]) -> float:
    parts = angle.args if isinstance(angle, Arith) else ()
    return abs(evaluate_angle(angle, values)) + sum(_size(part, values) for part in parts)


@per_program
def is_smooth(program: Program) -> bool:
    """Whether its meaning is an analytic function of its symbols, without branches, poles or narrow peaks.

    Two such programs that differ at some values differ at almost all, so random values speak for the rest.
    """
    counters = {op.variable for op in walk(program.body) if isinstance(op, For) and op.variable}
    return _is_smooth(program.body, frozenset(counters) - set(free_symbols(program.body)), set())


def _is_smooth(block: Block, fixed: frozenset[str], seen: set[tuple[int, frozenset[str]]]) -> bool:
    """The symbols in `fixed` stand for numbers."""
    for op in walk(block):
        if not isinstance(op, Gate | Call) or not any(_varies(param, fixed) for param in op.params):
            continue
        if any(map(is_fractional_power, op.modifiers)) or not all(_is_smooth_angle(one, fixed) for one in op.params):
            return False
        if isinstance(op, Call):
            inner = frozenset(
                name for name, param in zip(op.definition.params, op.params, strict=True) if not _varies(param, fixed)
            )
            if (id(op.definition), inner) not in seen:
                seen.add((id(op.definition), inner))
                if not _is_smooth(op.definition.body, inner, seen):
                    return False
    return True


def _varies(angle: Angle, fixed: frozenset[str]) -> bool:
    return not fixed.issuperset(symbols_in(angle))


def _is_smooth_angle(angle: Angle, fixed: frozenset[str]) -> bool:
    if not isinstance(angle, Arith) or not _varies(angle, fixed):
        return True
    if angle.op == "/":
        is_smooth_step = not _varies(angle.args[1], fixed)
    elif angle.op == "**":
        is_smooth_step = angle.args[1] in range(HIGHEST_SMOOTH_POWER + 1)
    else:
        is_smooth_step = angle.op in ("+", "-", "*", "neg", "sin", "cos")
    return is_smooth_step and all(_is_smooth_angle(part, fixed) for part in angle.args)
