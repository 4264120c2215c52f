"""Classical values as Qiskit's typed expressions."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from qfuzz.program.expressions import COMPARISONS, as_equality, width_of
from qfuzz.program.form import Bits, Logic, Value
from qfuzz.targets.compiler import Declined

BOOL = 0  # in place of the width of an unsigned integer
_FUNCTIONS = {
    "not": "logic_not",
    "and": "logic_and",
    "or": "logic_or",
    "==": "equal",
    "!=": "not_equal",
    "<": "less",
    "<=": "less_equal",
    ">": "greater",
    ">=": "greater_equal",
    "~": "bit_not",
    "&": "bit_and",
    "|": "bit_or",
    "^": "bit_xor",
    "<<": "shift_left",
    ">>": "shift_right",
    "+": "add",
    "-": "sub",
    "*": "mul",
}


def type_text(width: int) -> str:
    return f"types.Uint({width})" if width else "types.Bool()"


@dataclass
class Classical:
    """The classical names in one circuit. `wholes` holds the source and the width of each register and variable."""

    has_arithmetic: bool
    clbits: Mapping[int, int] = field(default_factory=dict)  # the index in the circuit of each bit outside variables
    singles: Mapping[int, str] = field(default_factory=dict)
    wholes: Mapping[tuple[int, ...], tuple[str, int]] = field(default_factory=dict)

    def indices(self, bits: tuple[int, ...]) -> list[int]:
        if not all(bit in self.clbits for bit in bits):
            raise Declined("Qiskit cannot measure into a variable")
        return [self.clbits[bit] for bit in bits]

    def location(self, bits: tuple[int, ...], whole: bool = False) -> tuple[str, int] | None:
        """With `whole`, a register of one bit is named in place of that bit."""
        if len(bits) == 1 and not (whole and bits in self.wholes):
            return self.singles[bits[0]], BOOL
        return self.wholes.get(bits)

    def plain_condition(self, value: Value, whole: bool = False) -> str | None:
        """The `(bit or register, number)` form, where the condition has one."""
        bits, number = as_equality(value) or ((), 0)
        place = self.location(bits, whole) if bits and all(bit in self.clbits for bit in bits) else None
        return f"{place[0]}, {number}" if place and (place[1] or number < 2) else None

    def condition(self, value: Value, style: int = 0) -> str:
        plain = self.plain_condition(value, whole=style == 0) if style < 2 else None
        if plain:
            return f"({plain})"
        bits, number = as_equality(value) or ((), 0)
        if bits and (len(bits) == 1 or bits not in self.wholes) and not number >> len(bits):
            tests = [
                self.singles[bit] if number >> place & 1 else f"expr.logic_not({self.singles[bit]})"
                for place, bit in enumerate(bits)
            ]
            text = tests[0]
            for test in tests[1:]:
                text = f"expr.logic_and({text}, {test})"
        else:
            text = self.converted(value, BOOL)
        return text if text.startswith("expr.") else f"expr.lift({text})"

    def converted(self, value: Value, width: int) -> str:
        """The value cut or widened to an unsigned integer, or as the truth of its not being zero."""
        if isinstance(value, int):
            return f"expr.lift({value % (1 << width)}, {type_text(width)})" if width else f"expr.lift({bool(value)})"
        text, own = self.typed(value)
        return text if own == width else f"expr.cast({text}, {type_text(width)})"

    def typed(self, value: Value) -> tuple[str, int]:
        if isinstance(value, int):
            return self.converted(value, width_of(value)), width_of(value)
        if isinstance(value, Bits):
            return self.location(value.bits) or self._gathered(value.bits)
        if value.op == "cast":
            return self.converted(value.args[0], value.width), value.width
        if value.op not in _FUNCTIONS or (value.op in ("+", "-", "*") and not self.has_arithmetic):
            raise Declined(f"Qiskit has no classical {value.op}")
        return self._applied(value)

    def _applied(self, value: Logic) -> tuple[str, int]:
        widest = max(map(width_of, value.args))
        if value.op in ("not", "and", "or"):
            widths, result = [BOOL] * len(value.args), BOOL
        elif value.op in COMPARISONS:
            widths, result = [BOOL if widest == 1 and value.op in ("==", "!=") else widest] * 2, BOOL
        elif value.op in ("<<", ">>"):
            result = max(value.width, width_of(value.args[0]))
            widths = [result, width_of(value.args[1])]
        else:
            result = BOOL if widest == value.width == 1 and value.op in "~&|^" else value.width
            widths = [result] * len(value.args)
        operands = (self.converted(arg, width) for arg, width in zip(value.args, widths, strict=True))
        text = f"expr.{_FUNCTIONS[value.op]}({', '.join(operands)})"
        return (f"expr.cast({text}, {type_text(value.width)})", value.width) if result > value.width else (text, result)

    def _gathered(self, bits: tuple[int, ...]) -> tuple[str, int]:
        text, *others = (f"expr.cast({self.singles[bit]}, {type_text(len(bits))})" for bit in bits)
        for place, other in enumerate(others, start=1):
            text = f"expr.bit_or({text}, expr.shift_left({other}, {place}))"
        return text, len(bits)
