"""The names in scope, and the value of each expression."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from qfuzz.program.expressions import arith, is_symbolic
from qfuzz.program.form import Arith, Logic, Symbol
from qfuzz.program.qasm import values
from qfuzz.program.qasm.angles import FixedAngle, InputAngle
from qfuzz.program.qasm.errors import Invalid, past_limit, unsupported
from qfuzz.program.qasm.limits import MAX_EXPRESSION_DEPTH, MAX_NESTING, MAX_OPERATIONS, MAX_WIRES
from qfuzz.program.qasm.syntax import Binary, Expression, Members, Range, Sized
from qfuzz.program.qasm.values import NeedsNumber, Rules, Wires, Word, as_angle, as_integer, as_number, is_run_time
from qfuzz.program.qasm.vocabulary import CONSTANTS, FUNCTIONS, RESERVED

_WIRES_PER_OPERATION = 8  # a wide operand counts against the limit on operations at this rate
_FOREIGN_FUNCTIONS = ("popcount", "rotl", "rotr", "real", "imag", "sizeof", "mod")


@dataclass
class Variable:
    """`depth` counts the run-time branches and loops round its declaration."""

    value: Any
    is_const: bool = False
    kind: tuple[str, int | None] | None = None
    depth: int = 0


@dataclass
class Scope:
    """A `sealed` scope, a gate's or a subroutine's, sees only its own names and the global constants."""

    sealed: bool = False
    assigned: frozenset[str] = frozenset()
    names: dict[str, Variable] = field(default_factory=dict)


class Evaluator:
    def __init__(self, version: int, strict: bool) -> None:
        self.version, self.strict = version, strict
        self.rules = Rules.VERSION_2 if version == 2 else Rules.WRAPPING if strict else Rules.PROMOTING
        self.scopes = [Scope()]
        self.counters: set[str] = set()  # the symbols of the loops that are kept whole
        self._whole: dict[int, Arith] = {}  # by identity, the expressions of those symbols that have an integer type
        self._operations = 0

    def call(self, name: str, arguments: list[Expression]) -> Any:
        raise NotImplementedError

    def physical(self, index: int) -> Wires:
        raise NotImplementedError

    def measured(self, operand: Expression) -> Wires:
        raise NotImplementedError

    def without_effects(self, node: Expression, place: str) -> Any:
        raise NotImplementedError

    def spend(self, operations: int, wires: int = 0) -> None:
        self._operations += operations + wires // _WIRES_PER_OPERATION
        if self._operations > MAX_OPERATIONS:
            raise past_limit("operations", MAX_OPERATIONS)

    @contextlib.contextmanager
    def scope(self, assigned: frozenset[str], sealed: bool = False) -> Iterator[None]:
        if len(self.scopes) > MAX_NESTING:
            raise past_limit("levels of nesting", MAX_NESTING)
        self.scopes.append(Scope(sealed, assigned))
        try:
            yield
        finally:
            self.scopes.pop()

    def check_name(self, name: str) -> None:
        if self.strict and name in RESERVED[self.version]:
            raise Invalid(f"{name!r} is built into the language, and cannot be declared")
        if self.strict and self.version == 2 and not (name.isascii() and name[0].islower()):
            raise Invalid(f"{name!r} is not an OpenQASM 2 name, which is ASCII and starts with a lower-case letter")

    def define(self, name: str, variable: Variable) -> None:
        self.check_name(name)
        if name in self.scopes[-1].names:
            raise Invalid(f"{name!r} is already declared")
        self.scopes[-1].names[name] = variable

    def variable(self, name: str) -> Variable:
        for scope in reversed(self.scopes):
            if name in scope.names:
                return scope.names[name]
            if scope.sealed:
                break
        outer = self.scopes[0].names.get(name)
        if outer and outer.is_const:
            return outer
        if name in CONSTANTS and (self.version == 3 or name in ("pi", "π")):
            return Variable(CONSTANTS[name], is_const=True)
        if outer:
            raise Invalid(f"{name!r} is not visible inside a definition")
        if name == "JOB_shotnum":
            raise unsupported(repr(name))
        raise Invalid(f"{name!r} is not declared")

    def evaluate(self, node: Expression) -> Any:
        match node[0]:
            case "value":
                return node[1]
            case "name":
                value = self.variable(node[1]).value
                if isinstance(value, Wires):
                    self.spend(0, len(value.indices))
                elif isinstance(value, Sized | FixedAngle):
                    self.spend(0, value.width // values.MACHINE_WIDTH)
                return value
            case "element":
                return self._element(self.variable(node[1]).value, node[2], node[1])
            case "binary":
                return self._chain(node)
            case "unary":
                return values.unary(node[1], self.evaluate(node[2]), self.rules)
            case "index":
                return self._index(node[1], node[2])
            case "cast":
                return values.cast(node[1][0], self.size(node[1][1]), self.evaluate(node[2]))
            case "call":
                return self.call(node[1], node[2])
            case "physical":
                return self.physical(node[1])
            case "measure":
                return self.measured(node[1])
            case "set":
                return self._joined(node[1])
        raise Invalid("a range is not a value")

    def size(self, node: Expression | None) -> int | None:
        if node is None:
            return None
        size = as_integer(self.evaluate(node), "a size")
        if size < 0:
            raise Invalid("a size cannot be negative")
        if size > MAX_WIRES:
            raise past_limit("qubits or bits", MAX_WIRES)
        return size

    def qubits(self, node: Expression) -> Wires:
        value = self.evaluate(node)
        if not isinstance(value, Wires) or value.kind != "qubit":
            raise Invalid(f"{_label(node)} is not a qubit")
        return value

    def integers(self, node: Members | Range, length: int = 0) -> Sequence[int]:
        """The members of a set or range. As a selection among `length` wires, a range may count from the end."""
        if node[0] == "set":
            return [as_integer(self.evaluate(item), "an index") for item in node[1]]
        start, step, stop = (as_integer(self.evaluate(end), "a bound of a range") if end else None for end in node[1:])
        if step == 0:
            raise Invalid("a range cannot have a step of 0")
        step = step or 1
        first, last = (0, length - 1) if step > 0 else (length - 1, 0)
        start = first if start is None else start + length * (start < 0)
        stop = last if stop is None else stop + length * (stop < 0)
        result = range(start, stop + (1 if step > 0 else -1), step)
        if result[MAX_OPERATIONS:]:
            raise past_limit("values in a range", MAX_OPERATIONS)
        return result

    def function(self, name: str, arguments: list[Any]) -> Any:
        if name == "pow" and len(arguments) == 2:
            return values.binary("**", arguments[0], arguments[1], self.rules)
        if len(arguments) == 1:
            if name in FUNCTIONS:
                return arith(FUNCTIONS[name], as_angle(arguments[0]))
            if name in ("floor", "ceiling"):
                number = as_number(arguments[0], f"the argument of {name!r}")
                return float(math.floor(number) if name == "floor" else math.ceil(number))
            if name in ("conj", "conjugate"):
                return as_angle(arguments[0])
            if name == "sign":
                angle = as_angle(arguments[0])
                return angle and arith("/", angle, arith("abs", angle))
        if name in FUNCTIONS:
            raise Invalid(f"{name!r} takes one argument")
        if name in _FOREIGN_FUNCTIONS:
            raise unsupported(f"the function {name!r}")
        raise Invalid(f"the function {name!r} is not defined")

    def _chain(self, node: Expression) -> Any:
        """Loops down the left side, so that a long sum needs no deep recursion."""
        links: list[Binary] = []
        while node[0] == "binary":
            links.append(node)
            node = node[2]
        left = self.evaluate(node)
        for count, (_, op, source, operand) in enumerate(reversed(links), 1):
            if op in ("&&", "||") and isinstance(left, int) and bool(left) == (op == "||"):
                left = bool(left)
                continue
            lazy = op in ("&&", "||") and is_run_time(left)
            right = self.without_effects(operand, f"after {op!r}") if lazy else self.evaluate(operand)
            if op in ("==", "!=") and source[0] == "cast" and source[1][0] == "int" and type(right) is int:
                # The specification's own examples write `int[2](c) == 3`, for the bits "11".
                width = values.type_of(left).width
                right = right if right >> width else Sized(right, width, signed=True)
            for angle, factor in ((left, right), (right, left)) if self.counters else ():
                if isinstance(angle, FixedAngle | InputAngle) and is_symbolic(factor) and self._is_whole(factor):
                    raise NeedsNumber("scaling a value of type angle by a symbol", factor)  # it rounds and wraps
            whole = bool(self.counters) and self._is_whole(left) and self._is_whole(right)
            left = values.binary(op, left, right, self.rules)
            if whole and isinstance(left, Arith):
                if op == "/":  # integers divide without a remainder, which an angle expression cannot say
                    raise NeedsNumber("integer division of a symbol", left)
                self._whole[id(left)] = left
            if count % MAX_EXPRESSION_DEPTH == 0:  # refuses a long chain before all of it is built
                values.bounded(left.value if isinstance(left, Word) else left)
            if op == "++":
                self.spend(0, len(left.indices))
        return left

    def _is_whole(self, value: Any) -> bool:
        if isinstance(value, Arith):
            return id(value) in self._whole or (value.op == "neg" and self._is_whole(value.args[0]))
        return value.name in self.counters if isinstance(value, Symbol) else isinstance(value, int)

    def _element(self, whole: Any, index: int, name: str) -> Any:
        if isinstance(whole, Wires):
            if not -len(whole.indices) <= index < len(whole.indices):
                raise Invalid(f"the index {index} is outside {name!r}, which has size {len(whole.indices)}")
            if whole.single and self.strict:
                raise Invalid(f"{name!r} is not an array")
            return Wires("qubit" if whole.kind == "qubit" else "bit", (whole.indices[index],), True)
        whole = _as_bits(whole)
        if type(whole) is int and index >= 0:
            return Sized(whole >> index, 1)
        width = values.type_of(whole).width
        if not -width <= index < width:
            raise Invalid(f"the index {index} is outside {name!r}, which has size {width}")
        if isinstance(whole, Word):
            return Word(Logic(">>", (whole.value, index % width)))
        return Sized(whole >> index % width, 1)

    def _index(self, base: Expression, selector: Expression) -> Any:
        whole, name = _as_bits(self.evaluate(base)), _label(base).strip("'")
        if selector[0] == "range" or selector[0] == "set":
            if not isinstance(whole, Wires | Sized):
                raise unsupported("a slice of a number")
            chosen = self.integers(selector, whole.width if isinstance(whole, Sized) else len(whole.indices))
            self.spend(0, len(chosen) * _WIRES_PER_OPERATION)
            if isinstance(whole, Sized):
                digits = "".join(f"{self._element(whole, index, name):d}" for index in reversed(chosen))
                return Sized(int(digits or "0", 2), len(digits))
            indices = tuple(self._element(whole, index, name).indices[0] for index in chosen)
            return Wires("qubit" if whole.kind == "qubit" else "bit", indices)
        index = self.evaluate(selector)
        if is_run_time(index) and not (isinstance(whole, Wires) and whole.kind == "qubit"):
            return Word(Logic(">>", (values.resized(whole, values.type_of(whole).width), values.as_word(index).value)))
        return self._element(whole, as_integer(index, "an index"), name)

    def _joined(self, items: list[Expression]) -> Wires:
        parts = [self.evaluate(item) for item in items]
        if not all(isinstance(part, Wires) and part.kind == parts[0].kind for part in parts):
            raise Invalid("an alias joins wires of one kind")
        return Wires(parts[0].kind if parts else "bit", tuple(index for part in parts for index in part.indices))


def _as_bits(value: Any) -> Any:
    return Sized(value.steps, value.width) if isinstance(value, FixedAngle) else value


def _label(node: Expression) -> str:
    while node[0] == "index":
        node = node[1]
    return repr(node[1]) if node[0] == "name" or node[0] == "element" else "the operand"
