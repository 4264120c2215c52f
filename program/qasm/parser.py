"""Parses statements."""

from __future__ import annotations

from collections.abc import Iterator

from qfuzz.program.qasm.errors import Invalid, unsupported
from qfuzz.program.qasm.expression_parser import ExpressionParser
from qfuzz.program.qasm.source import DIRECTIVE, Source
from qfuzz.program.qasm.syntax import Body, Case, Expression, Prefix, Statement, Type
from qfuzz.program.qasm.vocabulary import MODIFIERS, SCALAR_TYPES, words

ASSIGNMENTS = frozenset({"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "**="})
_FOREIGN = frozenset({"defcalgrammar", "defcal", "cal", "extern", "array", "complex", "end"})
_GLOBAL = frozenset({"include", "qreg", "qubit", "gate", "opaque", "def", "input", "output"})
# The statement that starts with the keyword `k` is parsed by the method `_k`.
_STARTERS = _GLOBAL | words("barrier box break const continue creg delay for if let measure reset return switch while")
_VERSIONS = ("2", "2.0", "3", "3.0", "3.1")


def assigned_names(tokens: list[str]) -> set[str]:
    """The names that are written to after their declarations, other than in subroutines, which have their own."""
    names: set[str] = set()
    openers: list[tuple[str, str]] = []
    before = subject = ""  # the last two tokens, where an indexed name or a sized type counts as one
    in_subroutine, depth = False, 0
    for token in tokens:
        if in_subroutine or token == "def":
            depth += (token == "{") - (token == "}")
            in_subroutine = token != "}" or depth > 0
        elif token == "]" and openers:
            before, subject = openers.pop()
        else:
            if token == "[":
                openers.append((before, subject))
            elif token in ASSIGNMENTS and before not in SCALAR_TYPES:
                names.add(subject)
            elif subject == "->":
                names.add(token)
            before, subject = subject, token
    return names


class Parser(ExpressionParser):
    def __init__(self, source: Source, strict: bool) -> None:
        super().__init__(source, strict)
        self._assigned: set[str] = set()  # in the body being read

    def program(self, needs_header: bool = False) -> Iterator[Statement]:
        """One statement at a time, so that a long file is never held as a tree."""
        while self._at_directive():
            yield self._statement()
        if self.accept("OPENQASM"):
            version = self.peek()
            if version not in _VERSIONS:
                if version.replace(".", "", 1).isdigit():
                    raise unsupported(f"OpenQASM {version}", self.base + self.at)
                raise self.expected("a version number")
            self.at += 1
            self.expect(";")
        elif needs_header:
            raise self.expected("'OPENQASM'")
        while self.tokens[self.at]:
            self.statement_start = self.at
            if self.strict or not self.accept(";"):
                yield self._statement()

    def _at_directive(self) -> bool:
        return self.version == 3 and DIRECTIVE.match(self.peek()) is not None

    def _statement(self) -> Statement:
        token, position = self.tokens[self.at], self.base + self.at
        if token in self.keywords:
            if token in _FOREIGN:
                raise unsupported(repr(token), position)
            if token in SCALAR_TYPES:
                return self._declaration(position)
            if token in _STARTERS:
                self.at += 1
                return getattr(self, "_" + token)(position)
            if token not in MODIFIERS and token != "gphase":
                raise self.expected("a statement")
        elif token == "{" and self.version == 3:
            return "scope", position, self._body()
        elif not token.isidentifier():
            if self._at_directive():
                return "directive", position, self.take().strip()
            raise self.expected("a statement")
        elif (after := self.tokens[self.at + 1]) == "[" or after in ASSIGNMENTS:
            return self._assignment(position)
        elif self.version == 2 and (after == "," or (token == "extern" and after == "[")):
            raise unsupported("a call of an external function", position)
        return self._application(position)

    def _body(self) -> Body:
        self.descend()
        start, statements = self.at, []
        outer, self._assigned = self._assigned, set()
        braced = self.accept("{")
        while not (braced and self.accept("}")):
            if self.peek() in _GLOBAL and self.peek() in self.keywords:
                raise Invalid(f"{self.peek()!r} is allowed only at the top level", self.base + self.at)
            statements.append(self._statement())
            self.check_length()
            if not braced and statements[-1][0] != "directive":
                break
        self.ascend()
        assigned, self._assigned = frozenset(self._assigned), outer
        outer |= assigned
        return Body(statements, self.at - start, assigned)

    def _braced(self) -> Body:
        if self.peek() != "{":
            raise self.expected("'{'")
        return self._body()

    def _end(self, statement: Statement) -> Statement:
        self.expect(";")
        return statement

    def operands(self) -> list[Expression]:
        operands = []
        while self.tokens[self.at] != ";":
            operands.append(self.operand())
            if not self.accept(","):
                break
        self.expect(";")
        return operands

    def _names(self, closer: str) -> list[str]:
        names = []
        while self.peek() != closer:
            names.append(self.name())
            if not self.accept(","):
                break
        return names

    def _application(self, position: int) -> Statement:
        modifiers: list[Prefix] = []
        while self.version == 3 and self.tokens[self.at] in MODIFIERS:
            word = self.take()
            has_argument = word == "pow" or (word != "inv" and self.peek() == "(")
            modifiers.append((word, self.bracketed() if has_argument else None))
            self.expect("@")
        name = "gphase" if self.accept("gphase") else self.name()
        angles = self.angles() if self.accept("(") else []
        return "apply", position, name, angles, modifiers, self.operands()

    def _value(self) -> Expression:
        return ("measure", self.operand()) if self.accept("measure") else self.expression()

    def _target(self) -> Expression:
        self._assigned.add(self.peek())
        return self.operand()

    def _assignment(self, position: int) -> Statement:
        target = self._target()
        if self.peek() not in ASSIGNMENTS:
            raise self.expected("'='")
        op = self.take()[:-1]
        value = self._value()
        return self._end(("assign", position, target, ("binary", op, target, value) if op else value))

    def _declaration(self, position: int) -> Statement:
        kind, name = self.scalar_type(), self.name()
        return self._end(("declare", position, kind, name, self._value() if self.accept("=") else None))

    def _const(self, position: int) -> Statement:
        kind, name = self.scalar_type(), self.name()
        self.expect("=")
        return self._end(("const", position, kind, name, self.expression()))

    def _input(self, position: int) -> Statement:
        return self._end(("input", position, self.scalar_type(), self.name()))

    def _output(self, position: int) -> Statement:
        return self._end(("output", position, self.scalar_type(), self.name()))

    def _qubit(self, position: int) -> Statement:
        size = self.size()
        return self._end(("qubits", position, self.name(), size))

    def _qreg(self, position: int) -> Statement:
        return self._end(("qubits", position, self.name(), self.size()))

    def _creg(self, position: int) -> Statement:
        name = self.name()
        return self._end(("declare", position, ("bit", self.size()), name, None))

    def _include(self, position: int) -> Statement:
        if len(self.peek()) < 2 or self.peek()[0] not in "\"'":
            raise self.expected("a file name in quotes")
        return self._end(("include", position, self.take()[1:-1]))

    def _let(self, position: int) -> Statement:
        name = self.name()
        self.expect("=")
        return self._end(("let", position, name, self.selector() if self.peek() == "{" else self.expression()))

    def _signature(self, closer: str) -> tuple[str, list[str], list[str]]:
        name, params = self.name(), []
        if self.accept("("):
            params = self._names(")")
            self.expect(")")
        return name, params, self._names(closer)

    def _gate(self, position: int) -> Statement:
        return "gate", position, *self._signature("{"), self._braced()

    def _opaque(self, position: int) -> Statement:
        return self._end(("gate", position, *self._signature(";"), None))

    def _def(self, position: int) -> Statement:
        name, arguments = self.name(), []
        self.expect("(")
        while self.peek() != ")":
            arguments.append(self._argument())
            if not self.accept(","):
                break
        self.expect(")")
        result = self.scalar_type() if self.accept("->") else None
        return "def", position, name, arguments, result, self._braced()

    def _argument(self) -> tuple[Type, str]:
        if self.peek() in ("readonly", "mutable"):
            raise unsupported("the type 'array'", self.base + self.at)
        if self.peek() in ("qreg", "creg"):
            kind, name = "qubit" if self.take() == "qreg" else "bit", self.name()
            return (kind, self.size()), name
        return ("qubit", self.size()) if self.accept("qubit") else self.scalar_type(), self.name()

    def _return(self, position: int) -> Statement:
        return self._end(("return", position, None if self.peek() == ";" else self._value()))

    def _measure(self, position: int) -> Statement:
        value: Expression = "measure", self.operand()
        if self.version == 3 and self.accept(";"):
            return "discard", position, value
        self.expect("->")
        return self._end(("assign", position, self._target(), value))

    def _reset(self, position: int) -> Statement:
        return self._end(("reset", position, self.operand()))

    def _barrier(self, position: int) -> Statement:
        return "barrier", position, self.operands()

    def _delay(self, position: int) -> Statement:
        return "delay", position, self.bracketed("[", "]"), self.operands()

    def _box(self, position: int) -> Statement:
        self.size()
        return "box", position, self._braced()

    def _if(self, position: int) -> Statement:
        condition = self.bracketed()
        if self.strict and self.version == 2 and self.peek() in ("{", "if"):
            raise self.expected("one operation")
        body = self._body()
        return "if", position, condition, body, self._body() if self.version == 3 and self.accept("else") else None

    def _while(self, position: int) -> Statement:
        return "while", position, self.bracketed(), self._body()

    def _for(self, position: int) -> Statement:
        # Drafts of the language, and the exporters that followed them, gave the variable no type.
        kind = ("int", None) if self.tokens[self.at + 1] == "in" and not self.strict else self.scalar_type()
        name = self.name()
        self.expect("in")
        if self.accept("["):
            values = self.selector()
            if values[0] != "range" or not values[1] or not values[3]:
                raise Invalid("a loop's range needs a start and an end", position)
            self.expect("]")
        else:
            values = self.selector() if self.peek() == "{" else self.expression()
        return "for", position, kind, name, values, self._body()

    def _break(self, position: int) -> Statement:
        return self._end(("jump", position, "break"))

    def _continue(self, position: int) -> Statement:
        return self._end(("jump", position, "continue"))

    def _switch(self, position: int) -> Statement:
        subject, default = self.bracketed(), None
        cases: list[Case] = []
        self.expect("{")
        while not self.accept("}"):
            if default is None and self.accept("default"):
                default = self._case_body()
                continue
            self.expect("case")
            labels = [self.expression()]
            while self.accept(",") and self.peek() != "{":
                labels.append(self.expression())
            while self.tokens[self.at : self.at + 2] == [":", "case"]:
                self.at += 2
                labels.append(self.expression())
            cases.append((labels, self._case_body()))
        return "switch", position, subject, cases, default

    def _case_body(self) -> Body:
        """Also in the draft form, `case 0: { … } break;`, which Qiskit writes on request."""
        is_draft, body = self.accept(":"), self._braced()
        if is_draft:
            self.expect("break")
            self.expect(";")
        return body
