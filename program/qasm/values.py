"""What expressions evaluate to while a file is read, and the operators on those values.

A value is a Python number, a `Duration`, `Wires`, a symbolic angle, or a `Word` that only a run can know.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from qfuzz.program.expressions import COMPARISONS, LOGIC, arith, symbols_in, width_of
from qfuzz.program.form import Angle, Arith, Bits, Logic, Symbol, Value
from qfuzz.program.qasm.errors import Invalid, Unsupported, past_limit, unsupported
from qfuzz.program.qasm.expression_parser import Duration, Sized
from qfuzz.program.qasm.limits import MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_TERMS, MAX_INTEGER_BITS

MACHINE_WIDTH = 64  # of `int` and `uint` without a size, and of TKET's register arithmetic
_SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
_ON_ANGLES = ("+", "-", "*", "/", "**")
_LOGICAL = {"&&": "and", "||": "or"}
_ON_INTEGERS: dict[str, Callable[[int, int], int]] = {
    **{op: LOGIC[op] for op in ("+", "-", "*", "&", "|", "^", ">>")},
    "<<": operator.lshift,
    "/": operator.floordiv,
    "%": operator.mod,
    "**": operator.pow,
}


class Wires(NamedTuple):
    """Qubits, or bits of a classical type. A `single` one is not an array, and so is repeated in a broadcast."""

    kind: str
    indices: Sequence[int]
    single: bool = False


class Word(NamedTuple):
    value: Value
    signed: bool = False


class NeedsNumber(Unsupported):
    """Something is unknown that unrolling may make known: the loop over one of `symbols`, or any loop if None."""

    def __init__(self, construct: str, angle: Angle | None = None) -> None:
        super().__init__(f"{construct} is not supported")
        self.symbols = None if angle is None else set(symbols_in(bounded(angle)))


Tree = TypeVar("Tree")


def bounded(expression: Tree) -> Tree:
    """The expression, once it is known to be small enough for recursive code."""
    level: list[Any] = [expression]
    terms = 0
    for _ in range(MAX_EXPRESSION_DEPTH):
        level = [arg for node in level if isinstance(node, Arith | Logic) for arg in node.args]
        terms += len(level)
        if not level:
            return expression
        if terms > MAX_EXPRESSION_TERMS:
            raise past_limit("terms in an expression", MAX_EXPRESSION_TERMS)
    raise past_limit("levels in an expression", MAX_EXPRESSION_DEPTH)


def is_run_time(value: object) -> bool:
    return isinstance(value, Word) or (isinstance(value, Wires) and value.kind != "qubit")


def _misplaced(value: Any, role: str) -> Invalid:
    if value is None:
        return Invalid(f"{role} has no value")
    if isinstance(value, Symbol | Arith):
        return NeedsNumber(f"a symbol as {role}", value)
    if is_run_time(value):
        return unsupported(f"a run-time value as {role}")
    found = "a qubit" if isinstance(value, Wires) else "a duration" if isinstance(value, Duration) else repr(value)
    return Invalid(f"{found} cannot be {role}")


def as_integer(value: Any, role: str) -> int:
    if not isinstance(value, int):
        raise _misplaced(value, role)
    return int(value)


def as_number(value: Any, role: str) -> float:
    if not isinstance(value, int | float):
        raise _misplaced(value, role)
    return float(value)


def as_angle(value: Any) -> Angle:
    return value if isinstance(value, float | Symbol | Arith) else as_number(value, "an angle")


def as_word(value: Any) -> Word:
    if isinstance(value, Word):
        return value
    if is_run_time(value):
        return Word(Bits(tuple(value.indices)), value.kind == "int")
    if isinstance(value, float):
        raise unsupported("a floating-point number in a run-time expression")
    return Word(as_integer(value, "a classical value"), value < 0)


def _width(value: Any) -> int:
    if isinstance(value, Sized):
        return value.width
    if isinstance(value, Wires):
        return len(value.indices)
    return width_of(value.value) if isinstance(value, Word) else width_of(int(value)) + (value < 0)


def _extended(word: Word, width: int) -> Value:
    """The word as an operand of this width; unsigned ones need no widening."""
    if isinstance(word.value, int):
        return word.value & ((1 << width) - 1)
    if not word.signed or width_of(word.value) >= width:
        return word.value
    sign = 1 << (width_of(word.value) - 1)
    return Logic("-", (Logic("^", (word.value, sign), width), sign), width)


def resized(value: Any, width: int) -> Value:
    """The value as exactly this many bits."""
    result = _extended(as_word(value), width)
    return result if isinstance(result, int) or width_of(result) == width else Logic("cast", (result,), width)


def cast(kind: str, size: int | None, value: Any) -> Any:
    if kind == "duration":
        if not isinstance(value, Duration):
            raise _misplaced(value, "a duration")
        return value
    if kind in ("float", "angle"):
        angle = as_angle(value)
        return angle % math.tau if kind == "angle" and isinstance(angle, float) else angle
    if is_run_time(value):
        if kind == "bool":
            return Word(as_word(value).value) if _width(value) == 1 else binary("!=", value, 0, 3)
        default = 1 if kind == "bit" else max(MACHINE_WIDTH, _width(value))
        return Word(resized(value, size or default), kind == "int")
    if not isinstance(value, int | float):
        raise _misplaced(value, f"a value of type {kind}")
    if kind == "bool":
        return bool(value)
    if kind == "int":
        return int(value)
    return Sized(int(value), size or (1 if kind == "bit" else MACHINE_WIDTH))


def _arithmetic_width(version: int, *operands: Any) -> int:
    width = max(map(_width, operands))
    return max(width, MACHINE_WIDTH) if version == 2 else width


def unary(op: str, value: Any, version: int) -> Any:
    if op == "+":
        return value
    if is_run_time(value):
        word, width = as_word(value), _width(value)
        if op == "!":
            return Word(Logic("not", (word.value,)))
        if op == "~" and width == 1:
            return Word(Logic("~", (word.value,)))
        args = (word.value,) if op == "~" else (0, word.value)
        return Word(Logic(op, args, _arithmetic_width(version, value)), word.signed)
    if op == "!" or (op == "~" and isinstance(value, bool)):
        return not as_number(value, "a condition")
    if op == "~":
        return Sized(~value, value.width) if isinstance(value, Sized) else ~as_integer(value, "the operand of '~'")
    if isinstance(value, Duration):
        return Duration(-value.length, value.unit)
    return -value if isinstance(value, int | float) else arith("neg", as_angle(value))


def binary(op: str, left: Any, right: Any, version: int) -> Any:
    if op == "++":
        if not (isinstance(left, Wires) and isinstance(right, Wires) and left.kind == right.kind):
            raise Invalid("'++' joins two registers of one kind")
        return Wires(left.kind, (*left.indices, *right.indices))
    if is_run_time(left) or is_run_time(right):
        return _at_run_time(op, left, right, version)
    if isinstance(left, Duration) or isinstance(right, Duration):
        return _on_durations(op, left, right)
    whole = isinstance(left, int) and isinstance(right, int)
    if op in COMPARISONS or op in _LOGICAL:
        operands = (left, right) if whole else [as_number(side, f"an operand of {op!r}") for side in (left, right)]
        return bool(LOGIC[_LOGICAL.get(op, op)](*operands))
    if whole and not (op == "/" and version == 2) and not (op == "**" and (right < 0 or version == 2)):
        return _on_integers(op, left, right)
    if op in _ON_ANGLES:
        return arith(op, as_angle(left), as_angle(right))
    if op == "%":
        return as_number(left, "an operand of '%'") % as_number(right, "an operand of '%'")
    raise _misplaced(right if isinstance(left, int) else left, f"an operand of {op!r}")


def _on_integers(op: str, left: int, right: int) -> int:
    if op in ("<<", ">>") and right < 0:
        raise Invalid("a shift by a negative amount")
    growth = right if op == "<<" else (left.bit_length() - 1) * right if op == "**" else 0
    if growth > MAX_INTEGER_BITS or (result := _ON_INTEGERS[op](left, right)).bit_length() > MAX_INTEGER_BITS:
        raise past_limit("bits in an integer", MAX_INTEGER_BITS)
    if isinstance(left, Sized) and op in ("<<", ">>"):
        return Sized(result, left.width)
    if isinstance(left, Sized) and isinstance(right, Sized):
        return Sized(result, max(left.width, right.width))
    return result


def _on_durations(op: str, left: Any, right: Any) -> Any:
    if isinstance(left, Duration) and isinstance(right, Duration) and op in ("+", "-", "/"):
        if left.unit != right.unit and "dt" in (left.unit, right.unit):
            raise unsupported("a duration that mixes dt with seconds")
        scale = 1.0 if left.unit == right.unit else _SECONDS[right.unit] / _SECONDS[left.unit]
        result = as_number(arith(op, left.length, right.length * scale), "a duration")
        return result if op == "/" else Duration(result, left.unit)
    if op == "*" and isinstance(right, Duration):
        left, right = right, left
    if op not in ("*", "/") or not isinstance(left, Duration):
        raise unsupported(f"{op!r} on a duration")
    return Duration(as_number(arith(op, left.length, as_number(right, "a factor")), "a duration"), left.unit)


def _at_run_time(op: str, left: Any, right: Any, version: int) -> Word:
    first, second = as_word(left), as_word(right)
    if op in _LOGICAL:
        return Word(Logic(_LOGICAL[op], (_extended(first, _width(left)), _extended(second, _width(right)))))
    if op not in LOGIC:
        raise unsupported(f"{op!r} on a run-time value")
    signed, width = first.signed or second.signed, max(_width(left), _width(right))
    if op in ("<<", ">>"):
        if op == ">>" and first.signed:
            raise unsupported("'>>' on a signed run-time value")
        width = max(MACHINE_WIDTH, _width(left)) if type(left) is int else _arithmetic_width(version, left)
        return Word(Logic(op, (_extended(first, width), _extended(second, _width(right))), width), first.signed)
    if op in ("==", "!="):
        return Word(Logic(op, (_extended(first, width), _extended(second, width))))
    if op in COMPARISONS:
        if not signed:
            return Word(Logic(op, (first.value, second.value)))
        # Flipping the sign bit puts signed numbers in unsigned order.
        flipped = (Logic("^", (_extended(word, width + 1), 1 << width), width + 1) for word in (first, second))
        return Word(Logic(op, tuple(flipped)))
    if op in ("+", "-", "*"):
        width = _arithmetic_width(version, left, right)
    return Word(Logic(op, (_extended(first, width), _extended(second, width)), width), signed)
