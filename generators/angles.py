"""Angles: a palette of numbers for each program, and expressions over symbols."""

from __future__ import annotations

import random
from collections.abc import Callable, Mapping, Sequence
from math import pi

from qfuzz.program.expressions import arith, evaluate_angle
from qfuzz.program.form import Angle, Arith, Data, Symbol


def special_angle(rng: random.Random) -> float:
    """An angle at which a rotation becomes the identity, a Pauli or a Clifford, perhaps with a sign."""
    return rng.choice((0, 1, -1, 2, -2, 2, -2, 3, -3, 4, -4, 4, 6, -6, 8, -8)) * pi / 2


def grid_angle(rng: random.Random) -> float:
    reach = rng.choice((4, 8, 16))
    return rng.randint(-reach, reach) * pi / 4


def generic_angle(rng: random.Random) -> float:
    return round(rng.uniform(-2 * pi, 2 * pi), rng.choice((1, 3, 15)))


def _fraction(rng: random.Random) -> float:
    return rng.randint(-17, 17) * pi / rng.choice((3, 6, 8, 8, 16))


def _out_of_range(rng: random.Random) -> float:
    return rng.choice((grid_angle, generic_angle))(rng) + rng.choice((-16, -3, -2, 2, 3, 5, 50)) * 2 * pi


def tiny_offset(rng: random.Random) -> float:
    """Mostly of a size that a compiler's tolerance may swallow, and that the reference can still see."""
    digits = rng.choice((3, 4, 4, 5, 5, 5, 6)) if rng.random() < 0.65 else rng.randint(2, 13)
    return rng.choice((-1, 1)) * rng.choice((1, 2, 5)) * 10.0**-digits


def _almost_special(rng: random.Random) -> float:
    return rng.choice((0.0, special_angle(rng), special_angle(rng), grid_angle(rng))) + tiny_offset(rng)


_Source = Callable[[random.Random], float]
_MIXTURES: tuple[tuple[_Source, ...], ...] = (
    *[(grid_angle,)] * 10,
    *[(special_angle,)] * 6,
    *[(generic_angle,)] * 4,
    *[(grid_angle, special_angle, generic_angle)] * 12,
    *[(grid_angle, _fraction)] * 4,
    *[(grid_angle, generic_angle, _out_of_range)] * 3,
    *[(special_angle, generic_angle, _almost_special), (special_angle, _almost_special, _almost_special)] * 2,
)


class Palette:
    """The numbers of one program. Some answer an earlier one: equal, opposite, or with a special sum."""

    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._sources = rng.choice(_MIXTURES)
        self._drawn: list[float] = []

    def draw(self) -> float:
        rng = self._rng
        if self._drawn and rng.random() < 0.25:
            earlier = rng.choice(self._drawn)
            return rng.choice((earlier, 0.0 - earlier, special_angle(rng) - earlier))
        self._drawn.append(rng.choice(self._sources)(rng))
        return self._drawn[-1]


def partner(rng: random.Random, angle: Angle) -> Angle:
    """An angle whose sum with this one is special."""
    return arith("-", special_angle(rng), angle)


def _factor(rng: random.Random) -> float:
    return rng.choice((2.0, -1.0, 0.5, -2.0, 3.0, pi, pi / 2, 0.25, 0.0, 1.0))


def _positive(angle: Angle) -> Angle:
    return arith("+", arith("*", angle, angle), 1.0)


# Each takes two expressions, which may be the same, and has a finite value wherever they have one.
_Shape = Callable[[random.Random, Angle, Angle], Angle]
_LINEAR: tuple[_Shape, ...] = (
    lambda rng, a, b: arith("neg", a),
    lambda rng, a, b: arith("*", _factor(rng), a),
    lambda rng, a, b: arith("/", a, rng.choice((2.0, 4.0, -3.0))),
    lambda rng, a, b: arith(rng.choice("+-"), a, grid_angle(rng)),
    lambda rng, a, b: arith("-", grid_angle(rng), a),
    lambda rng, a, b: arith(rng.choice("+-"), a, b),
    lambda rng, a, b: arith(rng.choice("+-"), arith("*", _factor(rng), a), arith("*", _factor(rng), b)),
)
_CANCELLING: tuple[_Shape, ...] = (
    lambda rng, a, b: arith("-", a, a),
    lambda rng, a, b: arith("-", arith("+", a, b), a),
    lambda rng, a, b: arith("+", arith("-", special_angle(rng), a), a),
    lambda rng, a, b: arith("-", a, arith("*", 1 + tiny_offset(rng), a)),
    lambda rng, a, b: arith("-", arith("*", a, b), arith("*", b, a)),
    lambda rng, a, b: arith("/", arith("*", a, _positive(b)), _positive(b)),
)
_CURVED: tuple[_Shape, ...] = (
    lambda rng, a, b: arith("*", a, b),
    lambda rng, a, b: arith("**", a, 2.0),
    lambda rng, a, b: arith("**", arith("/", a, 4.0), rng.choice((0.0, 1.0, 2.0, 3.0, 3.0, 4.0))),
    lambda rng, a, b: arith("**", _positive(a), rng.choice((-1.0, -2.0, 0.5, -0.5, arith("cos", b)))),
    lambda rng, a, b: arith("**", rng.choice((2.0, 0.5)), arith("sin", a)),
    lambda rng, a, b: arith("/", rng.choice((a, a, 1.0)), _positive(b)),
    lambda rng, a, b: arith(rng.choice(("sin", "cos", "atan", "abs")), a),
    lambda rng, a, b: arith(rng.choice(("log", "sqrt")), _positive(a)),
    lambda rng, a, b: arith(rng.choice(("exp", "tan", "asin", "acos")), arith("/", arith("cos", a), 2.0)),
)


_LARGEST = 700  # of a part of an expression; rounding grows with it


def _expression(rng: random.Random, symbols: Sequence[str], depth: int) -> Angle:
    if depth == 0:
        return Symbol(rng.choice(symbols))
    first, second = _expression(rng, symbols, depth - 1), _expression(rng, symbols, rng.randrange(depth))
    if rng.random() < 0.8:
        shapes = rng.choice((_LINEAR, _LINEAR, _LINEAR, _CANCELLING, _CURVED))
        return rng.choice(shapes)(rng, first, second)
    # Simplifiers look for terms of one shape, with the same exponents and factors.
    shape, seed = rng.choice((*_CURVED, *_CURVED[:4], *_LINEAR)), rng.random()
    terms = shape(random.Random(seed), first, second), shape(random.Random(seed), second, first)
    return arith(rng.choice("+-+-*"), *terms)


def _peak(angle: Angle, values: Mapping[str, float]) -> float:
    parts = angle.args if isinstance(angle, Arith) else ()
    return max([abs(evaluate_angle(angle, values)), *(_peak(part, values) for part in parts)])


def symbolic_angle(rng: random.Random, symbols: Sequence[str]) -> Angle:
    angle = _expression(rng, symbols, rng.choices(range(4), (45, 40, 12, 3))[0])
    extremes = ({name: 4 * pi * sign**place for place, name in enumerate(symbols)} for sign in (1, -1))
    is_tame = all(_peak(angle, values) < _LARGEST for values in extremes)
    return angle if is_tame else Symbol(rng.choice(symbols))


def draw_bindings(rng: random.Random, symbols: Sequence[str]) -> tuple[Data, ...]:
    """One generic and one special value for each symbol."""
    if not symbols:
        return ()
    generic = Data({name: round(rng.uniform(-pi, pi), 6) for name in symbols})
    return generic, Data({name: rng.choice((special_angle, grid_angle))(rng) for name in symbols})
