"""The values at which programs with symbols are compared, and what agreement at those values shows."""

from __future__ import annotations

import contextlib
import math
import random
from collections.abc import Callable, Iterator, Mapping, Sequence

from qfuzz.oracles.limits import Undecided, Undefined
from qfuzz.oracles.pair import Comparison
from qfuzz.program.expressions import BadAngle, evaluate_angle, is_symbolic, symbols_in
from qfuzz.program.form import (
    NO_DATA,
    Angle,
    Arith,
    Block,
    Call,
    Data,
    For,
    Gate,
    Power,
    Program,
    is_fractional_power,
    per_program,
)
from qfuzz.program.walk import blocks_of, free_symbols, walk

# The sizes that symbols take. The first suits roots, logarithms and inverse sines, and the next cover a rotation's
# period of 4π. The last bring out longer periods, and a coefficient that is slightly off.
_SIZES = ((0.05, 0.95), (1, math.pi), (math.pi, 2 * math.pi), (2 * math.pi, 4 * math.pi), (20, 200), (1e5, 1e6))
_ATTEMPTS = 8  # at values of one size for which every angle is defined
_PRECISION = 1e-14  # of a number, after a few operations or in print
MOST_ROUNDING = 1e-3
MOST_CALLS = 100_000
HIGHEST_SMOOTH_POWER = 8
MARGIN = 10  # by which the distance must stay below the tolerance at the values tried, to vouch for the others


def compare_over_symbols(
    programs: Sequence[Program], compare_at: Callable[[Data, float], Comparison], tolerance: float
) -> tuple[Comparison, Data]:
    """The worst comparison over values for the symbols of these programs, and its values. Raises `Undecided`.

    `compare_at` takes the values, and the tolerance widened by what floating point does to angles of their size.
    """
    names = list(dict.fromkeys(name for program in programs for name in free_symbols(program.body)))
    if not names:
        return compare_at(NO_DATA, tolerance), NO_DATA
    passes: list[tuple[Comparison, Data]] = []
    undecided = None
    for values, rounding in _trials(programs, names):
        try:
            found = compare_at(values, tolerance + rounding)
        except Undefined as reason:  # perhaps only at these values
            undecided = reason
            continue
        if found.exceeds(tolerance + rounding):
            return found, values
        passes.append((found._replace(distance=max(0.0, found.distance - rounding)), values))
    if undecided or not passes:
        raise undecided or Undefined("found no values for its symbols that make every angle a real number")
    found, values = max(passes, key=lambda one: (not one[0].proved, one[0].distance + one[0].slack))
    if not found.proved:
        return found, values
    if not all(map(is_smooth, programs)):
        doubt = "an angle is not a smooth function of them"
    elif MARGIN * found.distance > tolerance:
        doubt = "it comes too near the tolerance to vouch for the others"
    else:
        return found, values
    doubt = f"the distance is within the tolerance at the values tried for the symbols, but {doubt}"
    return found._replace(proved=False, bound=math.inf, doubt=doubt), values


def _trials(programs: Sequence[Program], names: Sequence[str]) -> Iterator[tuple[Data, float]]:
    """Values of each size and their mirror image, so that every symbol takes both signs; and the rounding at them."""
    rng = random.Random(0)
    for low, high in _SIZES:
        # Signs are mixed, except in the first size and where that leaves an angle undefined.
        signs = [(1,) if low < 1 or attempt % 2 else (1, -1) for attempt in range(_ATTEMPTS)]
        drawn = [{name: rng.choice(among) * rng.uniform(low, high) for name in names} for among in signs]
        for mirror in (1, -1):
            for choice in drawn:
                values = Data({name: mirror * value for name, value in choice.items()})
                with contextlib.suppress(BadAngle):
                    if (rounding := sum(_rounding(program.body, values) for program in programs)) < MOST_ROUNDING:
                        yield values, rounding
                        break


def _rounding(block: Block, values: Mapping[str, float]) -> float:
    """How far floating point may move a block at these values; it grows with the angles. Raises `BadAngle`."""
    known: dict[tuple[int, tuple[float, ...]], float] = {}

    def of_call(call: Call, values: Mapping[str, float]) -> float:
        given = tuple(evaluate_angle(param, values) for param in call.params)
        if (key := (id(call.definition), given)) not in known:
            if len(known) > MOST_CALLS:
                raise Undecided("the program has too many uses of gates with symbols")
            known[key] = of_block(call.definition.body, dict(zip(call.definition.params, given, strict=True)))
        return known[key]

    def of_block(block: Block, values: Mapping[str, float]) -> float:
        total = 0.0
        for op in block:
            if isinstance(op, Gate | Call) and any(map(is_symbolic, op.params)):
                own = sum(_size(param, values) for param in op.params) * _PRECISION
                own += of_call(op, values) if isinstance(op, Call) else 0
                total += own * math.prod(max(1, abs(one.exponent)) for one in op.modifiers if isinstance(one, Power))
            elif not isinstance(op, For):
                total += sum(of_block(body, values) for body in blocks_of(op))
            elif op.values:
                last = {op.variable: float(op.values[-1])} if op.variable else {}
                total += len(op.values) * of_block(op.body, {**values, **last})
        return total

    return of_block(block, values)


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
