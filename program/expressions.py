"""Evaluating and rewriting angle expressions and classical expressions."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction

from qfuzz.program.form import Angle, Arith, Bits, Logic, Symbol, Value

ARITHMETIC: dict[str, Callable[..., float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "**": math.pow,
    "neg": operator.neg,
    "abs": abs,
    "sin": math.sin,
    "cos": math.cos,
    "tan": math.tan,
    "asin": math.asin,
    "acos": math.acos,
    "atan": math.atan,
    "exp": math.exp,
    "log": math.log,
    "sqrt": math.sqrt,
}

LOGIC: dict[str, Callable[..., int]] = {
    "not": operator.not_,
    "and": lambda left, right: bool(left and right),
    "or": lambda left, right: bool(left or right),
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "~": operator.invert,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": lambda value, shift: value << min(shift, 4096),  # the result is cut to its width anyway
    ">>": operator.rshift,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "cast": lambda value: value,
    "lookup": lambda index, *table: table[index],
}
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


class BadAngle(ValueError):
    """An angle has no finite real value."""


def evaluate_angle(angle: Angle, values: Mapping[str, float]) -> float:
    if isinstance(angle, Symbol):
        if angle.name not in values:
            raise BadAngle(f"the symbol {angle.name!r} has no value")
        return values[angle.name]
    if not isinstance(angle, Arith):
        return angle
    args = [evaluate_angle(arg, values) for arg in angle.args]
    try:
        result = ARITHMETIC[angle.op](*args)
    except (ArithmeticError, ValueError) as error:
        raise BadAngle(f"{angle.op} of {args}: {error}") from error
    if not math.isfinite(result):
        raise BadAngle(f"{angle.op} of {args} is not finite")
    return result


def is_symbolic(angle: Angle) -> bool:
    return isinstance(angle, Symbol | Arith)


def symbols_in(angle: Angle) -> Iterator[str]:
    if isinstance(angle, Symbol):
        yield angle.name
    elif isinstance(angle, Arith):
        for arg in angle.args:
            yield from symbols_in(arg)


def arith(op: str, *args: Angle) -> Angle:
    """An expression, or its value where it holds no symbol."""
    expression = Arith(op, args)
    return expression if any(map(is_symbolic, args)) else float(evaluate_angle(expression, {}))


def substitute(angle: Angle, values: Mapping[str, Angle]) -> Angle:
    if isinstance(angle, Symbol):
        return values.get(angle.name, angle)
    if isinstance(angle, Arith):
        return arith(angle.op, *(substitute(arg, values) for arg in angle.args))
    return angle


def pi_multiple(angle: float) -> Fraction | None:
    """The small fraction `f` for which `f.numerator * pi / f.denominator` is exactly this float."""
    if not abs(angle) < 1e6:
        return None
    in_96ths = round(angle / math.pi * 96)
    fraction = Fraction(in_96ths, 96) if abs(in_96ths * math.pi / 96 - angle) < 1e-9 else None
    return fraction if fraction is not None and fraction.numerator * math.pi / fraction.denominator == angle else None


def format_radians(angle: float, pi: str = "pi") -> str:
    """Text that Python and OpenQASM both evaluate to exactly this float, such as `-3 * pi / 4`."""
    fraction = pi_multiple(angle)
    if not fraction:
        return repr(float(angle))
    scaled = {1: pi, -1: f"-{pi}"}.get(fraction.numerator, f"{fraction.numerator} * {pi}")
    return scaled if fraction.denominator == 1 else f"{scaled} / {fraction.denominator}"


def evaluate_value(value: Value, record: int) -> int:
    """The value of a classical expression, where bit `i` of `record` holds the program's bit `i`."""
    if isinstance(value, Bits):
        result = 0
        for position, bit in enumerate(value.bits):
            result |= (record >> bit & 1) << position
        return result
    if isinstance(value, Logic):
        return LOGIC[value.op](*[evaluate_value(arg, record) for arg in value.args]) & ((1 << value.width) - 1)
    return value


def width_of(value: Value) -> int:
    if isinstance(value, Bits):
        return len(value.bits)
    return value.width if isinstance(value, Logic) else max(1, value.bit_length())


def bits_in(value: Value) -> Iterator[int]:
    if isinstance(value, Bits):
        yield from value.bits
    elif isinstance(value, Logic):
        for arg in value.args:
            yield from bits_in(arg)


def remap_value(value: Value, bits: Sequence[int] | Mapping[int, int]) -> Value:
    if isinstance(value, Bits):
        return Bits(tuple(bits[bit] for bit in value.bits))
    if isinstance(value, Logic):
        return Logic(value.op, tuple(remap_value(arg, bits) for arg in value.args), value.width)
    return value


def equals(bits: Sequence[int], constant: int) -> Logic:
    """The plain condition that every SDK has: these bits hold this number."""
    return Logic("==", (Bits(tuple(bits)), constant))


def as_equality(condition: Value) -> tuple[tuple[int, ...], int] | None:
    """The bits and the number of a plain condition, or None for a richer one."""
    match condition:
        case Logic("==", (Bits(bits), int(constant))):
            return bits, constant
        case Bits((bit,)):
            return (bit,), 1
    return None
