"""Classical values as text."""

from __future__ import annotations

from qfuzz.program.expressions import COMPARISONS, as_equality, width_of
from qfuzz.program.form import Bits, Logic, Program, Value, spans
from qfuzz.program.qasm.errors import Unwritable
from qfuzz.program.qasm.spelling import Spelling

_LOGICAL = {"and": "&&", "or": "||"}


class ClassicalText:
    """With `typed`, single bits are tested as Booleans; the simpler importers only compare them with numbers."""

    def __init__(self, program: Program, names: list[tuple[str, int]], typed: bool, spelling: Spelling) -> None:
        self._names, self._typed, self._spelling = names, typed, spelling
        self._registers = {bits: register for register, bits in spans(program.cregs)}

    def bit(self, bit: int) -> str:
        name, index = self._names[bit]
        register = self._registers.get((bit,))
        return name if register and register.kind == "bool" else f"{name}[{index}]"

    def _selection(self, bits: tuple[int, ...]) -> str | None:
        name = self._names[bits[0]][0]
        if bits in self._registers:
            return name
        if len(bits) == 1:
            return self.bit(bits[0])
        if all(self._names[bit][0] == name for bit in bits):
            return f"{name}[{{{', '.join(str(self._names[bit][1]) for bit in bits)}}}]"
        return None

    def condition(self, value: Value) -> str:
        plain = as_equality(value)
        if plain and (varied := self._varied_equality(*plain)):
            return varied
        if plain and self._typed and len(plain[0]) == 1 and plain[1] in (0, 1):
            return "!" * (1 - plain[1]) + self.bit(plain[0][0])
        if plain and (len(plain[0]) == 1 or plain[0] in self._registers):
            return f"{self._selection(plain[0])} == {plain[1]:d}"
        text = self._boolean(value)
        return text[1:-1] if text.startswith("(") else text

    def _varied_equality(self, bits: tuple[int, ...], value: int) -> str | None:
        if not 0 <= value < 1 << len(bits):
            return None
        if len(bits) == 1:
            return self._spelling.comparison(self.bit(bits[0]), None, value)
        is_register = bits in self._registers and not self._registers[bits].is_variable
        return self._spelling.comparison(self._names[bits[0]][0], len(bits), value) if is_register else None

    def assignment(self, bits: tuple[int, ...], value: Value) -> str:
        target, register = self._selection(bits), self._registers.get(bits)
        if target is None:
            raise Unwritable("one assignment cannot write to several registers")
        kind = register.kind if register and register.is_variable else "bit"
        number = self.number(value, len(bits))
        if kind == "uint":
            return f"{target} = {number};"
        if kind == "bool" or (len(bits) == 1 and not register):
            return f"{target} = {self._boolean(value) if width_of(value) == 1 else f'bool({number})'};"
        return f"{target} = bit[{len(bits)}]({number});"

    def _boolean(self, value: Value) -> str:
        match value:
            case int():
                return "true" if value else "false"
            case Bits((bit,)):
                return self.bit(bit)
            case Logic("not", (operand,)):
                return f"(!{self._boolean(operand)})"
            case Logic("and" | "or", (left, right)):
                return f"({self._boolean(left)} {_LOGICAL[value.op]} {self._boolean(right)})"
            case Logic(op, (left, right)) if op in COMPARISONS:
                width = max(width_of(left), width_of(right))
                sides = (f"{side:d}" if isinstance(side, int) else self.number(side, width) for side in (left, right))
                return f"({f' {op} '.join(sides)})"
        return f"({self.number(value, width_of(value))} != 0)"

    def number(self, value: Value, width: int) -> str:
        """The value as an expression of type `uint[width]`."""
        if isinstance(value, int):
            return f"uint[{width}]({value & ((1 << width) - 1)})"
        text, natural = self._natural(value)
        if natural != width_of(value):
            text = f"uint[{width_of(value)}]({text})"
        return text if width_of(value) == width else f"uint[{width}]({text})"

    def _natural(self, value: Bits | Logic) -> tuple[str, int]:
        """The expression before it is cut to its width, and the width of its type, or 0 if that is no `uint`."""
        if isinstance(value, Bits):
            register, width = self._registers.get(value.bits), len(value.bits)
            if text := self._selection(value.bits):
                return text, width if register and register.kind == "uint" else 0
            parts = (f"uint[{width}]({self.bit(bit)}) << {place}" for place, bit in enumerate(value.bits))
            return f"({' | '.join(parts)})", width
        op, args, width = value.op, value.args, value.width
        if op in COMPARISONS or op in ("not", "and", "or"):
            return self._boolean(value), 0
        if op == "cast":
            return self.number(args[0], width), width
        if op == "~":
            return f"(~{self.number(args[0], width)})", width
        if op == "lookup":
            terms = (
                f"uint[{width}]{self._boolean(Logic('==', (args[0], index)))} * {self.number(entry, width)}"
                for index, entry in enumerate(args[1:])
            )
            return f"({' | '.join(terms)})", 0
        if op in ("<<", ">>"):
            width = max(width, width_of(args[0]))
            return f"({self.number(args[0], width)} {op} {self.number(args[1], width_of(args[1]))})", width
        natural = 0 if op in ("+", "-", "*") else width  # arithmetic promotes its operands to `int`
        return f"({self.number(args[0], width)} {op} {self.number(args[1], width)})", natural
