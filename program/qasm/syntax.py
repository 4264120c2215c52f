"""What the parsers give. A node is a tuple, the quickest thing to build, whose first item tells which one it is."""

from __future__ import annotations

from typing import Literal, NamedTuple, TypeAlias


class Sized(int):
    """A constant whose type has a width."""

    width: int
    signed: bool

    def __new__(cls, value: int, width: int, signed: bool = False) -> Sized:
        lowest = -(1 << width >> 1) if signed else 0
        self = super().__new__(cls, (value - lowest) % (1 << width) + lowest)
        self.width, self.signed = width, signed
        return self


class Duration(NamedTuple):
    length: float
    unit: str


UNSCHEDULED = Duration(0.0, "")  # a length that only a scheduler knows, such as a stretch's


class Body(NamedTuple):
    """`num_tokens` is the cost of reading the statements again, and `assigned` holds the names they write to."""

    statements: list[Statement]
    num_tokens: int
    assigned: frozenset[str]


Type: TypeAlias = tuple[str, "Expression | None"]  # its keyword and its size
Binary: TypeAlias = tuple[Literal["binary"], str, "Expression", "Expression"]
Members: TypeAlias = tuple[Literal["set"], list["Expression"]]
Range: TypeAlias = tuple[Literal["range"], "Expression | None", "Expression | None", "Expression | None"]
Expression: TypeAlias = (
    tuple[Literal["value"], int | float | Duration]
    | tuple[Literal["name"], str]
    | tuple[Literal["element"], str, int]  # a name with a literal index
    | tuple[Literal["physical"], int]
    | tuple[Literal["index"], "Expression", "Expression"]
    | tuple[Literal["unary"], str, "Expression"]
    | tuple[Literal["call"], str, list["Expression"]]
    | tuple[Literal["cast"], Type, "Expression"]
    | tuple[Literal["measure"], "Expression"]
    | Binary
    | Members
    | Range  # its start, step and end
)
Prefix: TypeAlias = tuple[str, Expression | None]  # a gate modifier and its argument
Case: TypeAlias = tuple[list[Expression], Body]

# After its kind come the position of its first token, and the arguments of the builder's method `on_<kind>`.
Statement: TypeAlias = (
    tuple[Literal["include", "directive", "jump"], int, str]
    | tuple[Literal["scope", "box"], int, Body]
    | tuple[Literal["qubits", "let"], int, str, Expression | None]
    | tuple[Literal["declare", "const"], int, Type, str, Expression | None]
    | tuple[Literal["input", "output"], int, Type, str]
    | tuple[Literal["assign"], int, Expression, Expression]
    | tuple[Literal["reset", "discard", "return"], int, Expression | None]
    | tuple[Literal["apply"], int, str, list[Expression], list[Prefix], list[Expression]]
    | tuple[Literal["barrier"], int, list[Expression]]
    | tuple[Literal["delay"], int, Expression, list[Expression]]
    | tuple[Literal["gate"], int, str, list[str], list[str], Body | None]
    | tuple[Literal["def"], int, str, list[tuple[Type, str]], Type | None, Body]
    | tuple[Literal["if"], int, Expression, Body, Body | None]
    | tuple[Literal["while"], int, Expression, Body]
    | tuple[Literal["for"], int, Type, str, Expression, Body]
    | tuple[Literal["switch"], int, Expression, list[Case], Body | None]
)
