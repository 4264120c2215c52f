"""What expressions evaluate to while a file is read, and the operators on those values.

A value is a Python number, a `Duration`, `Wires`, an angle, or a `Word` that only a run can know. An integer operator
takes its type from `_result_type`, whether its operands are constants or not.
"""

from __future__ import annotations

import enum
import operator
import struct
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from qfuzz.program.expressions import COMPARISONS, LOGIC, arith, symbols_in, width_of
from qfuzz.program.form import Angle, Arith, Bits, Logic, Symbol, Value
from qfuzz.program.qasm.angles import FixedAngle, InputAngle
from qfuzz.program.qasm.errors import Invalid, Unsupported, past_limit, unsupported
from qfuzz.program.qasm.limits import MAX_ANGLE_BITS, MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_TERMS, MAX_INTEGER_BITS
from qfuzz.program.qasm.syntax import UNSCHEDULED, Duration, Sized

MACHINE_WIDTH = 64  # of `int` and `uint` without a size, and of TKET's register arithmetic
_SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
_ON_ANGLES = ("+", "-", "*", "/", "**")
_LOGICAL = {"&&": "and", "||": "or"}
_BITWISE = ("&", "|", "^")
_SHIFTS = ("<<", ">>")
_FLOAT_FORMATS = {16: "<e", 32: "<f"}
_FINE_ANGLE = 32  # from this width on, a step of an angle is about 1e-9 or less


def _quotient(left: int, right: int) -> int:
    """Rounded towards zero, as in C."""
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


_ON_INTEGERS: dict[str, Callable[[int, int], int]] = {
    **{op: LOGIC[op] for op in ("+", "-", "*", "&", "|", "^", ">>", *COMPARISONS)},
    "<<": operator.lshift,
    "/": _quotient,
    "%": lambda left, right: left - right * _quotient(left, right),
    "**": operator.pow,
}


class Rules(enum.Enum):
    """How wide the arithmetic on narrow integers is."""

    VERSION_2 = enum.auto()  # unsigned, at the machine's width, as in TKET; numbers divide without rounding
    PROMOTING = enum.auto()  # the OpenQASM 3 specification's, which are C's: they become `int` first
    WRAPPING = enum.auto()  # at the operands' width, which is what Qiskit means by the text that it exports


class _IntegerType(NamedTuple):
    width: int
    signed: bool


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
    if isinstance(value, FixedAngle | InputAngle):
        return unsupported(f"a value of type angle as {role}")
    if is_run_time(value):
        return unsupported(f"a run-time value as {role}")
    found = "a qubit" if isinstance(value, Wires) else "a duration" if isinstance(value, Duration) else repr(value)
    return Invalid(f"{found} cannot be {role}")


def as_integer(value: Any, role: str) -> int:
    if not isinstance(value, int):
        raise _misplaced(value, role)
    return int(value)


def as_number(value: Any, role: str) -> float:
    if isinstance(value, FixedAngle):
        return value.radians
    if not isinstance(value, int | float):
        raise _misplaced(value, role)
    return float(value)


def as_angle(value: Any) -> Angle:
    if isinstance(value, InputAngle):
        return value.radians
    return value if isinstance(value, float | Symbol | Arith) else as_number(value, "an angle")


def as_word(value: Any) -> Word:
    if isinstance(value, Word):
        return value
    if is_run_time(value):
        return Word(Bits(tuple(value.indices)), value.kind == "int")
    if isinstance(value, float):
        raise unsupported("a floating-point number in a run-time expression")
    return Word(as_integer(value, "a classical value"), value < 0)


def type_of(value: Any) -> _IntegerType:
    """A plain number has the narrowest type that holds it."""
    if isinstance(value, Sized):
        return _IntegerType(value.width, value.signed)
    word = as_word(value)
    return _IntegerType(width_of(word.value) + (isinstance(value, int) and word.signed), word.signed)


def _result_type(op: str, left: Any, right: Any, rules: Rules) -> _IntegerType:
    """The type in which the operator works."""
    first, second = type_of(left), type_of(right)
    if op in _SHIFTS:
        width, signed = first
        widens = type(left) is int or rules is Rules.VERSION_2
    else:
        # A type that holds both, unless an unsigned one is too wide for that.
        width = max(first.width, second.width)
        signed = (first.signed or second.signed) and (width < MACHINE_WIDTH or (width, False) not in (first, second))
        width += signed and (width, False) in (first, second)
        widens = op not in _BITWISE and op not in COMPARISONS and rules is not Rules.WRAPPING
    if widens and width < MACHINE_WIDTH:
        return _IntegerType(MACHINE_WIDTH, signed or rules is Rules.PROMOTING)
    return _IntegerType(width, signed)


def _extended(word: Word, width: int) -> Value:
    """The word as an operand of this width; unsigned ones need no widening."""
    if isinstance(word.value, int):
        return word.value & ((1 << width) - 1)
    if not word.signed or width_of(word.value) >= width:
        return word.value
    sign = 1 << (width_of(word.value) - 1)
    return Logic("-", (Logic("^", (word.value, sign), width), sign), width)


def _narrowed(value: Value, width: int) -> Value:
    """Low bits of a sum or product need only low bits of its operands, so a promotion that is cut off goes again."""
    if isinstance(value, int):
        return value & ((1 << width) - 1)
    if width_of(value) <= width:
        return value
    if isinstance(value, Logic) and value.op in ("+", "-", "*", *_BITWISE):
        return Logic(value.op, tuple(_narrowed(arg, width) for arg in value.args), width)
    return Logic("cast", (value,), width)


def resized(value: Any, width: int) -> Value:
    """The value as exactly this many bits."""
    result = _narrowed(bounded(_extended(as_word(value), width)), width)
    return result if isinstance(result, int) or width_of(result) == width else Logic("cast", (result,), width)


def cast(kind: str, size: int | None, value: Any) -> Any:
    if size == 0:
        raise Invalid(f"a value of type {kind} cannot have size 0")
    if kind in ("duration", "stretch"):
        if not isinstance(value, Duration):
            raise _misplaced(value, "a duration")
        return value
    if kind == "angle":
        return _as_type_angle(value, size or MACHINE_WIDTH)
    if kind == "float":
        angle, code = as_angle(value), _FLOAT_FORMATS.get(size or 0)
        return struct.unpack(code, struct.pack(code, angle))[0] if code and isinstance(angle, float) else angle
    if isinstance(value, FixedAngle) and kind in ("bit", "bool"):
        value = value.steps
    if not (is_run_time(value) or isinstance(value, int | float)):
        raise _misplaced(value, f"a value of type {kind}")
    if kind == "bool":
        if not is_run_time(value):
            return bool(value)
        return Word(as_word(value).value) if type_of(value).width == 1 else binary("!=", value, 0)
    natural = 0 if type(value) in (int, float) else type_of(value).width
    width = size or (1 if kind == "bit" else max(MACHINE_WIDTH, natural))
    return Word(resized(value, width), kind == "int") if is_run_time(value) else Sized(int(value), width, kind == "int")


def _as_type_angle(value: Any, width: int) -> FixedAngle | InputAngle:
    if width > MAX_ANGLE_BITS:
        raise past_limit("bits in an angle", MAX_ANGLE_BITS)
    if isinstance(value, FixedAngle):
        return value.resized(width)
    if isinstance(value, InputAngle):
        if width < min(value.width, _FINE_ANGLE):
            raise unsupported(f"rounding an input to angle[{width}]")
        return InputAngle(value.unwrapped, width)
    if isinstance(value, Symbol | Arith):
        if width < _FINE_ANGLE:
            raise NeedsNumber(f"rounding a symbol to angle[{width}]", value)
        return InputAngle(arith("*", 1.0, bounded(value)), width)  # no longer a bare symbol, so it wraps
    if isinstance(value, Sized) and not value.signed and value.width == width < MACHINE_WIDTH:  # a pattern of bits
        return FixedAngle(int(value), width)
    return FixedAngle.nearest(as_number(value, "an angle"), width)


def unary(op: str, value: Any, rules: Rules = Rules.PROMOTING) -> Any:
    if op == "+":
        return value
    if op == "!":
        return (
            Word(Logic("not", (as_word(value).value,))) if is_run_time(value) else not as_number(value, "a condition")
        )
    if isinstance(value, FixedAngle):
        return FixedAngle.wrapped(-value.steps - (op == "~"), value.width)
    if op == "~":
        if type(value) is int:
            return ~value
        width, signed = type_of(value)
        width = max(width, MACHINE_WIDTH) if rules is Rules.VERSION_2 and width > 1 else width
        if is_run_time(value):
            return Word(Logic("~", (as_word(value).value,), width), signed)
        return Sized(~value, width, signed)
    if is_run_time(value) or isinstance(value, int):
        return binary("-", 0, value, rules)
    if isinstance(value, Duration):
        return Duration(-value.length, value.unit)
    if isinstance(value, InputAngle):
        return InputAngle(arith("neg", value.unwrapped), value.width)
    return arith("neg", as_angle(value))


def binary(op: str, left: Any, right: Any, rules: Rules = Rules.PROMOTING) -> Any:
    if op == "++":
        if not (isinstance(left, Wires) and isinstance(right, Wires) and left.kind == right.kind):
            raise Invalid("'++' joins two registers of one kind")
        return Wires(left.kind, (*left.indices, *right.indices))
    if is_run_time(left) or is_run_time(right):
        return _at_run_time(op, left, right, rules)
    if isinstance(left, Duration) or isinstance(right, Duration):
        return _on_durations(op, left, right)
    if op not in _LOGICAL:
        if isinstance(left, int) and isinstance(right, int):
            if not (op in ("/", "**") and rules is Rules.VERSION_2) and not (op == "**" and right < 0):
                return _on_integers(op, left, right, rules)
        elif (result := _on_input_angles(op, left, right) or _on_fixed_angles(op, left, right)) is not None:
            return result
    if op in COMPARISONS or op in _LOGICAL:
        return bool(LOGIC[_LOGICAL.get(op, op)](*(as_number(side, f"an operand of {op!r}") for side in (left, right))))
    if op in _ON_ANGLES:
        return arith(op, as_angle(left), as_angle(right))
    if op == "%":
        return as_number(left, "an operand of '%'") % as_number(right, "an operand of '%'")
    raise _misplaced(right if isinstance(left, int) else left, f"an operand of {op!r}")


def _on_integers(op: str, left: int, right: int, rules: Rules) -> int:
    """Exact for plain numbers and for powers, and otherwise what a run would give."""
    if op in _SHIFTS and right < 0:
        raise Invalid("a shift by a negative amount")
    if op != "**" and not (type(left) is type(right) is int):
        kind = _result_type(op, left, right, rules)
        if kind.width > MAX_INTEGER_BITS and op in ("*", "/", "%"):
            raise past_limit("bits in an integer", MAX_INTEGER_BITS)
        result = _ON_INTEGERS[op](Sized(left, *kind), min(right, kind.width) if op in _SHIFTS else Sized(right, *kind))
        return result if op in COMPARISONS else Sized(result, *kind)
    growth = right if op == "<<" else (left.bit_length() - 1) * right if op == "**" else 0
    if growth > MAX_INTEGER_BITS or (result := _ON_INTEGERS[op](left, right)).bit_length() > MAX_INTEGER_BITS:
        raise past_limit("bits in an integer", MAX_INTEGER_BITS)
    return result


def _on_fixed_angles(op: str, left: Any, right: Any) -> Any:
    """None where the language has no such operator on angles, which then count as radians."""
    if op in ("*", "==", "!=") and not isinstance(left, FixedAngle):
        left, right = right, left
    if not isinstance(left, FixedAngle):
        return None
    if op in ("==", "!=") and isinstance(right, float):
        right = FixedAngle.nearest(right, left.width)
    if isinstance(right, FixedAngle) and op in ("+", "-", "/", *_BITWISE, *COMPARISONS):
        width = max(left.width, right.width)
        result = _ON_INTEGERS[op](left.resized(width).steps, right.resized(width).steps)
        return result if op in COMPARISONS else Sized(result, width) if op == "/" else FixedAngle.wrapped(result, width)
    if isinstance(right, int) and op in ("*", "/", *_SHIFTS):
        return FixedAngle.wrapped(_on_integers(op, left.steps, int(right), Rules.PROMOTING), left.width)
    return None


def _on_input_angles(op: str, left: Any, right: Any) -> InputAngle | None:
    if not (isinstance(left, InputAngle) or isinstance(right, InputAngle)):
        return None
    widths = [side.width for side in (left, right) if isinstance(side, FixedAngle | InputAngle)]
    has_integer = isinstance(left, int) or isinstance(right, int)
    if (op in ("+", "-") and len(widths) == 2) or (op == "*" and has_integer):
        sides = (side.unwrapped if isinstance(side, InputAngle) else as_angle(side) for side in (left, right))
        return InputAngle(bounded(arith(op, *sides)), max(widths))
    if op == "/" and (len(widths) == 2 or (has_integer and widths[0] < _FINE_ANGLE)):
        raise unsupported(f"dividing an input of type angle[{widths[0]}], which rounds,")
    return None


def _on_durations(op: str, left: Any, right: Any) -> Any:
    if isinstance(left, Duration) and isinstance(right, Duration) and op in ("+", "-", "/"):
        if not left.unit or (left.unit != right.unit and not {left.unit, right.unit} <= _SECONDS.keys()):
            if op == "/":
                raise unsupported("a ratio of durations that only a scheduler knows")
            return UNSCHEDULED
        scale = 1.0 if left.unit == right.unit else _SECONDS[right.unit] / _SECONDS[left.unit]
        result = as_number(arith(op, left.length, right.length * scale), "a duration")
        return result if op == "/" else Duration(result, left.unit)
    if op == "*" and isinstance(right, Duration):
        left, right = right, left
    if op not in ("*", "/") or not isinstance(left, Duration):
        raise unsupported(f"{op!r} on a duration")
    return Duration(as_number(arith(op, left.length, as_number(right, "a factor")), "a duration"), left.unit)


def _at_run_time(op: str, left: Any, right: Any, rules: Rules) -> Word:
    own = [_extended(as_word(side), type_of(side).width) for side in (left, right)]
    if op in _LOGICAL:
        return Word(Logic(_LOGICAL[op], tuple(own)))
    if op not in LOGIC:
        raise unsupported(f"{op!r} on a run-time value")
    width, signed = _result_type(op, left, right, rules)
    first = _extended(as_word(left), width)
    second = own[1] if op in _SHIFTS else _extended(as_word(right), width)
    if op in COMPARISONS:
        if signed and op not in ("==", "!="):  # flipping the sign bit puts signed numbers in unsigned order
            first, second = (Logic("^", (side, 1 << (width - 1)), width) for side in (first, second))
        return Word(Logic(op, (first, second)))
    if op == ">>" and type_of(left).signed:  # a negative number is shifted as its complement
        ones = Logic("-", (0, Logic(">>", (first, width - 1), width)), width)
        shifted = Logic(">>", (Logic("^", (first, ones), width), second), width)
        return Word(bounded(Logic("^", (shifted, ones), width)), True)
    return Word(Logic(op, (first, second), width), signed)
