"""Parses expressions."""

from __future__ import annotations

import math
import re

from qfuzz.program.qasm.errors import Invalid, past_limit, unsupported
from qfuzz.program.qasm.limits import MAX_INTEGER_BITS, MAX_NESTING, MAX_STATEMENT_TOKENS
from qfuzz.program.qasm.source import Source
from qfuzz.program.qasm.syntax import UNSCHEDULED, Body, Duration, Expression, Sized, Type
from qfuzz.program.qasm.vocabulary import KEYWORDS, SCALAR_TYPES

_LEVELS = ("++", "||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %", "", "**")
_PRECEDENCE = {op: level for level, ops in enumerate(_LEVELS, 1) for op in ops.split()}
_POWER = _PRECEDENCE["**"]
_ANGLE_PRECEDENCE_2 = _PRECEDENCE | {"^": _POWER}
_UNITS = {"dt": "dt", "ns": "ns", "us": "us", "µs": "us", "μs": "us", "ms": "ms", "s": "s"}
_DIGITS = r"[0-9]+(?:_[0-9]+)*"
_NUMBER = re.compile(
    rf"((?:{_DIGITS}(?:\.(?:{_DIGITS})?)?|\.{_DIGITS})(?:[eE][+-]?{_DIGITS})?)(im|{'|'.join(_UNITS)})?"
)
_BITSTRING = re.compile(r'"[01]+(?:_[01]+)*"')
_FOREIGN_EXPRESSIONS = ("complex", "array")


class ExpressionParser:
    def __init__(self, source: Source, strict: bool) -> None:
        self.tokens, self.base, self.version, self.strict = source.tokens, source.base, source.version, strict
        self.keywords = KEYWORDS[self.version]
        self.at = 0
        self.statement_start = 0
        self._depth = 0
        self._precedence = _PRECEDENCE

    def _braced(self) -> Body:
        raise NotImplementedError

    def peek(self) -> str:
        return self.tokens[self.at]

    def take(self) -> str:
        self.at += 1
        return self.tokens[self.at - 1]

    def accept(self, token: str) -> bool:
        if self.tokens[self.at] != token:
            return False
        self.at += 1
        return True

    def expect(self, token: str) -> None:
        if self.tokens[self.at] != token:
            raise self.expected(repr(token), back=token == ";")
        self.at += 1

    def expected(self, what: str, back: bool = False) -> Invalid:
        """With `back`, the fault lies on the line of the token before, as a missing semicolon does."""
        token = self.peek()
        if token.split(maxsplit=1)[:1] == ["pragma"]:  # its token holds the rest of the line
            token = "pragma"
        if token.startswith("/*"):
            return Invalid("this comment is never closed", self.base + self.at)
        found = repr(token[:40]) if token else "the end of the file"
        found = f"the keyword {found}" if token in self.keywords else found
        return Invalid(f"expected {what}, found {found}", self.base + self.at - back)

    def name(self) -> str:
        token = self.tokens[self.at]
        if not token.isidentifier() or token in self.keywords:
            raise self.expected("a name")
        self.at += 1
        return token

    def check_length(self) -> None:
        if self.at - self.statement_start > MAX_STATEMENT_TOKENS:
            raise past_limit("tokens in one statement", MAX_STATEMENT_TOKENS, self.base + self.statement_start)

    def descend(self) -> None:
        self.check_length()
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise past_limit("levels of nesting", MAX_NESTING, self.base + self.at)

    def ascend(self) -> None:
        self._depth -= 1

    def expressions(self, closer: str) -> list[Expression]:
        """A list with commas, up to and including `closer`."""
        items = []
        while self.tokens[self.at] != closer:
            items.append(self.expression())
            if not self.accept(","):
                break
        self.expect(closer)
        return items

    def angles(self) -> list[Expression]:
        """A gate's arguments, where OpenQASM 2 reads `^` as a power."""
        if self.version == 2:
            self._precedence = _ANGLE_PRECEDENCE_2
        items = self.expressions(")")
        self._precedence = _PRECEDENCE
        return items

    def bracketed(self, opener: str = "(", closer: str = ")") -> Expression:
        self.expect(opener)
        inner = self.expression()
        self.expect(closer)
        return inner

    def size(self) -> Expression | None:
        return self.bracketed("[", "]") if self.peek() == "[" else None

    def scalar_type(self) -> Type:
        if self.peek() in _FOREIGN_EXPRESSIONS:
            raise unsupported(f"the type {self.peek()!r}", self.base + self.at)
        if self.peek() not in SCALAR_TYPES:
            raise self.expected("a type")
        kind = self.take()
        return kind, None if kind in ("bool", "duration", "stretch") else self.size()

    def operand(self) -> Expression:
        tokens, at = self.tokens, self.at
        if tokens[at].startswith("$"):
            return self._atom()
        name = self.name()
        index = tokens[at + 2]
        if tokens[at + 1] == "[" and tokens[at + 3] == "]" and index.isdecimal() and len(index) < 10:
            self.at = at + 4
            node: Expression = ("element", name, int(index))
            return self._indexed(node) if tokens[at + 4] == "[" else node
        return self._indexed(("name", name))

    def selector(self) -> Expression:
        """What stands between square brackets: an index, a range or a set."""
        if self.accept("{"):
            return "set", self.expressions("}")
        parts = [None if self.peek() == ":" else self.expression()]
        while len(parts) < 3 and self.accept(":"):
            parts.append(None if self.peek() in (":", "]") else self.expression())
        if len(parts) == 1 and parts[0]:
            return parts[0]
        return "range", parts[0], parts[1] if len(parts) == 3 else None, parts[-1]

    def _indexed(self, node: Expression) -> Expression:
        while self.accept("["):
            node = "index", node, self.selector()
            self.expect("]")
        return node

    def expression(self, lowest: int = 1) -> Expression:
        self.descend()
        token = self.tokens[self.at]
        if token in ("-", "!", "~", "+"):
            self.at += 1
            left: Expression = "unary", token, self.expression(_POWER)
        else:
            left = self._atom()
            if self.tokens[self.at] == "[":
                left = self._indexed(left)
        while (level := self._precedence.get(self.tokens[self.at], 0)) >= lowest:
            op = self.take()
            right = self.expression(level if level == _POWER else level + 1)
            left = "binary", "**" if level == _POWER else op, left, right
        self._depth -= 1
        return left

    def _atom(self) -> Expression:
        token = self.tokens[self.at]
        first = token[:1]
        if first.isdigit() or first == ".":
            return "value", self._number()
        if token.isidentifier() and token not in self.keywords:
            self.at += 1
            return ("call", token, self.expressions(")")) if self.accept("(") else ("name", token)
        if token == "(":
            return self.bracketed()
        if first == "$" and 1 < len(token) < 20:
            return "physical", int(self.take()[1:])
        if token in ("true", "false"):
            return "value", self.take() == "true"
        if token in SCALAR_TYPES:
            return "cast", self.scalar_type(), self.bracketed()
        if token == "pow" and self.tokens[self.at + 1] == "(":
            self.at += 2
            return "call", token, self.expressions(")")
        if token == "durationof":
            self.at += 1
            self.expect("(")
            self._braced()
            self.expect(")")
            return "value", UNSCHEDULED
        if token in _FOREIGN_EXPRESSIONS:
            raise unsupported(repr(token), self.base + self.at)
        if _BITSTRING.fullmatch(token):
            digits = self.take()[1:-1].replace("_", "")
            return "value", Sized(int(digits, 2), len(digits))
        raise self.expected("an expression")

    def _number(self) -> int | float | Duration:
        position, token = self.base + self.at, self.take()
        if len(token) > MAX_INTEGER_BITS // 4:
            raise past_limit("digits in a number", MAX_INTEGER_BITS // 4, position)
        match = _NUMBER.fullmatch(token)
        if not match:
            try:
                return int(token, 0)
            except ValueError:
                raise Invalid(f"{token!r} is not a number", position) from None
        digits, unit = match.groups()
        if not unit and self.version == 3 and (self.peek() in _UNITS or self.peek() == "im"):
            unit = self.take()
        if unit == "im":
            raise unsupported("a complex number", position)
        if not unit and digits.replace("_", "").isdigit():
            return int(digits)
        if not math.isfinite(value := float(digits)):
            raise Invalid(f"{token} is too large for a floating-point number", position)
        return Duration(value, _UNITS[unit]) if unit else value
