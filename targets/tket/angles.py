"""Angles as pytket source. TKET counts in half-turns, and so do the symbols in rendered source."""

from __future__ import annotations

from collections.abc import Callable
from math import pi

from qfuzz.program.expressions import is_symbolic, pi_multiple
from qfuzz.program.form import Angle, Arith, Symbol

Namer = Callable[[str], str]


def half_turns(angle: Angle, variable: Namer) -> str:
    """`variable` gives the Python variable that holds a symbol."""

    def operand(inner: Angle) -> str:
        text = half_turns(inner, variable)
        return f"({text})" if " " in text or text.startswith("-") else text

    match angle:
        case Symbol(name):
            return variable(name)
        case Arith("neg", (inner,)):
            return f"-{operand(inner)}"
        case Arith("+" | "-" as sign, (left, right)):
            return f"{half_turns(left, variable)} {sign} {operand(right)}"
        case Arith("*", (left, right)) if not is_symbolic(left):
            return f"{_plain(left, variable)} * {operand(right)}"
        case Arith("*" | "/" as sign, (left, right)) if not is_symbolic(right):
            return f"{operand(left)} {sign} {_plain(right, variable)}"
        case Arith():
            return f"{_plain(angle, variable)} / pi"
    fraction = pi_multiple(angle)
    if fraction is None:
        return repr(angle / pi)
    return str(fraction).replace("/", " / ") if fraction.denominator % 3 == 0 else f"{float(fraction):.12g}"


def _plain(angle: Angle, variable: Namer) -> str:
    """The value in radians, as an operand."""
    if isinstance(angle, Symbol):
        return f"(pi * {variable(angle.name)})"
    if not isinstance(angle, Arith):
        text = repr(int(angle) if angle == int(angle) and abs(angle) < 1e6 else float(angle))
        return f"({text})" if angle < 0 else text
    args = [_plain(arg, variable) for arg in angle.args]
    if len(args) == 2:
        return f"({args[0]} {angle.op} {args[1]})"
    if angle.op == "neg":
        return f"(-{args[0]})"
    return f"sympy.{'Abs' if angle.op == 'abs' else angle.op}({args[0]})"
