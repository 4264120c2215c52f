"""The choices among texts that mean the same. Without a seed, each is the plainest."""

from __future__ import annotations

import random
import re
from collections.abc import Mapping
from typing import Any, TypeAlias

from qfuzz.program.expressions import format_radians
from qfuzz.program.form import Angle, Arith, Symbol
from qfuzz.program.qasm.dialects import Construct
from qfuzz.program.qasm.errors import Unwritable

# A seed, or a seed followed by the only habits that it may show. Leaving a habit out changes none of the others.
Style: TypeAlias = int | tuple[Any, ...] | None
HABITS = (
    *("leading comment", "comment", "block comment", "spacing", "line end", "no final newline", "expression"),
    *("old declaration", "no braces", "listed values", "arrow", "alias", "ctrl", "broadcast", "wrap"),
    *("literal", "constant", "empty brackets", "trailing comma", "index", "let", "comparison", "else if"),
    *("long name", "late declaration", "shadowing", "parameter names", "names"),
)
_COMMENTS = (
    "",
    " x q[0];",
    ' include "none.inc";',
    " gate g a { }",
    " OPENQASM 2.0;",
    "/ /* ",
    " θ ≈ π/2, déjà vu",
    " }",
)
_SEPARATOR = re.compile(r", | ")
_FUNCTION_NAMES = {2: {"log": "ln"}, 3: {"asin": "arcsin", "acos": "arccos", "atan": "arctan"}}


def seed_and_habits(style: Style) -> tuple[int, tuple[str, ...]]:
    if isinstance(style, tuple):
        return style[0], style[1:]
    return (0, ()) if style is None else (style, HABITS)


class Spelling:
    def __init__(self, style: Style, version: int, constructs: frozenset[Construct]) -> None:
        self._seed, self._allowed = seed_and_habits(style)
        self._version, self._constructs = version, constructs
        self._habits: dict[str, tuple[random.Random, float]] = {}

    def varies(self, habit: str) -> bool:
        """The choices that follow draw on this habit's own stream."""
        assert habit in HABITS, habit
        if habit not in self._allowed:
            return False
        if habit not in self._habits:
            # Each text has its own habits, so that one oddity that an importer refuses does not hide the others.
            rng = random.Random(f"{habit} {self._seed}")
            self._habits[habit] = rng, rng.choice((0.0, 0.0, 0.2, 0.7))
        self._rng, rate = self._habits[habit]
        return self._rng.random() < rate

    def varies_rarely(self, habit: str, construct: Construct = Construct.RARE_SYNTAX) -> bool:
        """For what only the fuller importers read."""
        return construct in self._constructs and self.varies(habit)

    def index(self, index: int, size: int) -> str:
        if not self.varies_rarely("index"):
            return str(index)
        return self._rng.choice((str(index - size), hex(index), bin(index), f"0o{index:o}", f"{index + 1} - 1"))

    def alias(self, name: str, size: int) -> tuple[str, list[int]] | None:
        """An expression for all of a register's qubits, and the order in which it has them."""
        if not self.varies_rarely("let"):
            return None
        order, cut = self._rng.sample(range(size), size), self._rng.randrange(size)
        forms = [(f"{name}[{{{', '.join(map(str, order))}}}]", order), (name, sorted(order))]
        if cut:
            forms.append((f"{name}[{cut}:{size - 1}] ++ {name}[0:{cut - 1}]", [*range(cut, size), *range(cut)]))
            forms.append(
                (f"{name}[0:2:{size - 1}] ++ {name}[1:2:{size - 1}]", sorted(range(size), key=lambda n: n % 2))
            )
        return self._rng.choice(forms)

    def comparison(self, name: str, width: int | None, value: int) -> str | None:
        """That a register of this width, or else one bit, has the value."""
        if not self.varies_rarely("comparison"):
            return None
        if width is None:
            same, other = ("true", "false") if value else ("false", "true")
            return self._rng.choice((f"{name} == {same}", f"{name} != {other}", f"{same} == {name}"))
        forms = (
            f"{name} == {value:#b}",
            f"{name} == {value:#x}",
            f'{name} == "{value:0{width}b}"',
            f"{value} == {name}",
        )
        return self._rng.choice(forms)

    def angle(self, angle: Angle, names: Mapping[str, str]) -> str:
        if isinstance(angle, Symbol):
            return names[angle.name]
        if not isinstance(angle, Arith):
            if self.varies("expression"):
                return self._varied(float(angle))
            text = self._literal(float(angle)) if self.varies("literal") else _number(angle)
            is_renamed = "pi" in text and self.varies_rarely("constant")
            return text.replace("pi", self._rng.choice(("π", "(tau / 2)", "(τ / 2)"))) if is_renamed else text
        op, args = angle.op, [self.angle(arg, names) for arg in angle.args]
        if op == "neg":
            return "-" + _bracketed(args[0])
        if op == "/" and self._version == 3 and not any(isinstance(arg, float) for arg in angle.args):
            return f"1.0 * {_bracketed(args[0])} / {_bracketed(args[1])}"  # loop variables would divide as integers
        if op in ("+", "-", "*", "/"):
            return f" {op} ".join(map(_bracketed, args))
        if op == "**":
            if Construct.POWERS in self._constructs:
                return (" ^ " if self._version == 2 else " ** ").join(map(_bracketed, args))
            if isinstance(exponent := angle.args[1], float) and exponent in (2, 3, 4):
                return " * ".join([_bracketed(args[0])] * int(exponent))
        elif Construct.FUNCTIONS in self._constructs:
            if op == "abs":
                return f"sqrt({_bracketed(args[0])} * {_bracketed(args[0])})"
            if self._version == 3 or op not in _FUNCTION_NAMES[3]:
                return f"{_FUNCTION_NAMES[self._version].get(op, op)}({args[0]})"
        raise Unwritable(f"this version or dialect of OpenQASM lacks {op!r} in an angle")

    def _varied(self, value: float) -> str:
        """An expression whose value differs from this one by rounding at most."""
        text, whole = _bracketed(_number(value)), float(self._rng.randint(1, 4))
        forms = [
            f"({_number(value)})",
            f"-({_number(-value)})",
            f"{value:.17e}",
            f"{_number(value * 4)} / 2 / 2",
            f"2 * {_bracketed(_number(value / 2))}",
            f"{_number(value + whole + 1)} - {whole} - 1",
            f"{_number(value - 2 * whole)} + {whole} * 2",
            f"{_number(-value)} * -1",
        ]
        if Construct.FUNCTIONS in self._constructs:
            forms += [f"{text} * cos(0)", f"sqrt(4.0) * {text} / 2", f"{text} + sin(0.0)"]
        if Construct.POWERS in self._constructs:
            power = "^" if self._version == 2 else "**"
            forms += [f"{text} * 2{power}2 / 4", f"-2{power}2 + {_bracketed(_number(value + 4))}"]
        return self._rng.choice(forms)

    def _literal(self, value: float) -> str:
        """The number in a form that the grammar allows and few people write."""
        sign, digits = "-" * (value < 0), f"{abs(value):.20f}".rstrip("0")
        forms = [f"{value:.17E}", f"{sign}0{digits}0", f"{sign}--{digits}0", f"{value / 10:.21f}e+1"]
        forms.append(sign + (digits.removeprefix("0") if digits != "0." else digits))
        if Construct.POWERS in self._constructs:  # a power binds to the right, and its exponent may have a sign
            power, text = "^" if self._version == 2 else "**", _bracketed(_number(value))
            forms += [f"{text} * 2 * 2.0{power}-1", f"{text} * 2{power}1{power}2 / 2"]
        return self._rng.choice(forms)

    def lay_out(self, lines: list[str]) -> str:
        """Joins statements, each of which may have its spacing changed and a comment added."""
        if not self._allowed:
            return "\n".join(lines) + "\n"
        parts = [self._comment() + "\n"] if self.varies("leading comment") else []
        for line in lines:
            if not line.startswith(("OPENQASM", "include")) and self.varies("spacing"):
                line = _SEPARATOR.sub(self._space, line.strip())
            if Construct.BLOCK_COMMENTS in self._constructs and self.varies("block comment"):
                line += " /* x q;\n // */"
            if self.varies("comment"):
                parts.append(f"{line} {self._comment()}\n")
            else:
                parts.append(line + (self._rng.choice((" ", "\n\n", "\t\n")) if self.varies("line end") else "\n"))
        text = "".join(parts)
        return text.rstrip() if self.varies("no final newline") else text

    def _comment(self) -> str:
        return "//" + self._rng.choice(_COMMENTS)

    def _space(self, match: re.Match[str]) -> str:
        return self._rng.choice((",", " , ", ",\n  ") if match[0] == ", " else (" ", " ", "  ", "\t"))


def _number(value: float) -> str:
    text = format_radians(float(value))
    return text.replace("e", ".0e") if "e" in text and "." not in text else text  # OpenQASM 2 needs the point


def _bracketed(text: str) -> str:
    return text if text.replace(".", "0").replace("_", "0").isalnum() else f"({text})"
