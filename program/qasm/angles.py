"""The type `angle[n]`: a whole number of steps round the circle, which rounds and wraps."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction

from qfuzz.program.expressions import arith
from qfuzz.program.form import Angle, Symbol

_TURN = Fraction(math.tau)


@dataclass(frozen=True)
class FixedAngle:
    """`steps` of 2π / 2**width each."""

    steps: int
    width: int

    @staticmethod
    def wrapped(steps: int, width: int) -> FixedAngle:
        return FixedAngle(steps % (1 << width), width)

    @staticmethod
    def nearest(radians: float, width: int) -> FixedAngle:
        """A tie goes to the even step."""
        return FixedAngle.wrapped(round(Fraction(radians) / _TURN * (1 << width)), width)

    def resized(self, width: int) -> FixedAngle:
        return FixedAngle.wrapped(round(Fraction(self.steps << width, 1 << self.width)), width)

    @property
    def radians(self) -> float:
        return float(_TURN * self.steps / (1 << self.width))


@dataclass(frozen=True)
class InputAngle:
    """An input of type `angle[width]`, or a sum of whole multiples of such, which is right but for whole turns."""

    unwrapped: Angle
    width: int

    @property
    def radians(self) -> Angle:
        if isinstance(self.unwrapped, Symbol):
            return self.unwrapped
        # The remainder by 2π, in the functions that an angle expression has.
        half = arith("/", arith("-", self.unwrapped, math.pi), 2.0)
        return arith("+", math.pi, arith("*", 2.0, arith("atan", arith("tan", half))))
