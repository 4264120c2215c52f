"""Where a program's bits live among Cirq's measurement keys, and how conditions read them.

Cirq has no bits. Each measurement adds a record to its key, and a condition reads one record as a big-endian number.
"""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from qfuzz.program.expressions import COMPARISONS, as_equality, bits_in, evaluate_value
from qfuzz.program.form import Bits, Block, Box, Call, Logic, Measure, Op, Program, Value, spans
from qfuzz.program.walk import bits_written, walk
from qfuzz.targets.compiler import Declined

LATEST = -1
MOST_TABULATED_BITS = 6
MOST_TERMS = 8  # SymPy takes seconds to build longer formulas
_RELATIONS = dict(zip(COMPARISONS, ("Eq", "Ne", "Lt", "Le", "Gt", "Ge"), strict=True))


@dataclass(frozen=True)
class Place:
    """Digit `position` of one record of a key that has `width` digits."""

    key: str
    position: int = 0
    width: int = 1
    record: int = LATEST

    @property
    def weight(self) -> int:
        return 1 << (self.width - 1 - self.position)


def _outermost(block: Block) -> Iterator[Op]:
    for op in block:
        yield from op.body if isinstance(op, Box) and op.kind == "moment" else (op,)


def place_bits(program: Program, share_keys: bool) -> list[Place]:
    """Bits that are only ever measured together get one key, and others a key each.

    With `share_keys`, loose bits and those of a register `cr…` that are measured once become records of one key.
    """
    writers: dict[int, list[tuple[int, ...]]] = defaultdict(list)
    for op in walk(program.body):
        if isinstance(op, Measure | Call):
            for bit in op.bits:
                writers[bit].append(op.bits if isinstance(op, Measure) else (bit,))
    once = [
        op.bits[0]
        for op in _outermost(program.body)
        if isinstance(op, Measure) and writers[op.bits[0]] == [op.bits[:1]]
    ]
    places: dict[int, Place] = {}
    taken: set[str] = set()

    def fresh(name: str) -> str:
        name = name.replace(":", "_") or "m"  # a colon separates the parts of a key's path
        while name in taken:
            name += "_"
        taken.add(name)
        return name

    for register, bits in spans(program.cregs):
        records = [bit for bit in once if bit in bits]
        if share_keys and len(records) > 1 and (register.kind == "loose" or register.name.startswith("cr")):
            key = fresh(register.name)
            places.update({bit: Place(key, record=record) for record, bit in enumerate(records)})
        for index, bit in enumerate(bits):
            if bit in places:
                continue
            group = writers[bit][0] if writers[bit] else (bit,)
            if any(set(other) != set(group) for member in group for other in writers[member]):
                group = (bit,)
            key = fresh(register.name if set(group) == set(bits) else f"{register.name}_{index}")
            places.update({member: Place(key, position, len(group)) for position, member in enumerate(group)})
    return [places[bit] for bit in range(program.num_bits)]


def negation(condition: Value) -> Value:
    match condition:
        case Logic("not", (inner,)):
            return inner
        case Logic("==" | "!=" as op):
            return replace(condition, op="!=" if op == "==" else "==")
        case Bits():
            return Logic("==", (condition, 0))
    return Logic("not", (condition,))


def _truth_table(condition: Value) -> tuple[list[int], list[tuple[int, ...]]]:
    """The bits that are read, and their settings that satisfy the condition."""
    bits = sorted(set(bits_in(condition)))
    if len(bits) > MOST_TABULATED_BITS:
        raise Declined("Cirq has no such condition on so many bits")
    rows = itertools.product((0, 1), repeat=len(bits))
    return bits, [
        row for row in rows if evaluate_value(condition, sum(on << bit for bit, on in zip(bits, row, strict=True)))
    ]


def _joined(connective: str, terms: Sequence[str]) -> str:
    return terms[0] if len(terms) == 1 else f"sympy.{connective}({', '.join(terms)})"


def constant_truth(condition: Value) -> bool | None:
    if len(set(bits_in(condition))) > MOST_TABULATED_BITS:
        return None
    bits, rows = _truth_table(condition)
    return bool(rows) if len(rows) in (0, 1 << len(bits)) else None


def can_end_loop(condition: Value, body: Block) -> bool:
    """Cirq rejects a loop whose condition reads nothing that its body measures."""
    return constant_truth(condition) is None and not bits_written(body).isdisjoint(bits_in(condition))


class ConditionWriter:
    """`modern` says whether the release has bit masks and indexed digits."""

    def __init__(self, places: Sequence[Place], modern: bool) -> None:
        self._places, self._modern = places, modern

    def controls(self, condition: Value, style: int) -> list[str]:
        """Arguments for `with_classical_controls`, all of which must hold."""
        if isinstance(condition, Bits):
            condition = Logic("!=", (condition, 0))
        equality, equal = as_equality(condition), True
        if equality is None:
            equality, equal = as_equality(negation(condition)), False
        if equality and len(set(equality[0])) == len(equality[0]) and not equality[1] >> len(equality[0]):
            records: dict[tuple[str, int], list[tuple[Place, int]]] = defaultdict(list)
            for index, bit in enumerate(equality[0]):
                place = self._places[bit]
                records[place.key, place.record].append((place, equality[1] >> index & 1))
            if equal or len(records) == 1:
                tests = [self._record_test(digits, equal, style) for digits in records.values()]
                if all(tests):
                    return tests
        return [self._truth(condition, style)]

    def until(self, condition: Value, style: int) -> str:
        """One `cirq.Condition`."""
        tests = self.controls(condition, style)
        text = tests[0] if len(tests) == 1 else self._truth(condition, style)
        if text.startswith("sympy."):
            return f"cirq.SympyCondition({text})"
        return text if text.startswith("cirq.") else f"cirq.KeyCondition(cirq.MeasurementKey({text}))"

    def _record_test(self, digits: list[tuple[Place, int]], equal: bool, style: int) -> str:
        place = digits[0][0]
        if len(digits) == 1 and not equal:
            digits, equal = [(place, 1 - digits[0][1])], True
        mask = sum(digit.weight for digit, _ in digits)
        target = sum(digit.weight * value for digit, value in digits)
        whole, latest = len(digits) == place.width, place.record == LATEST
        any_set = whole and (target == 1 == place.width if equal else target == 0)
        if any_set and not latest:
            return f"cirq.KeyCondition(cirq.MeasurementKey({place.key!r}), index={place.record})"
        if any_set and style % 4 < 2:
            return repr(place.key)
        if self._modern and (not latest or style % 4 == 3 or (not whole and style % 4 == 2)):
            arguments = [repr(place.key), f"target_value={target}", f"equal_target={equal}"]
            arguments += [] if whole else [f"bitmask={mask}"]
            arguments += [] if latest else [f"index={place.record}"]
            return f"cirq.BitMaskKeyCondition({', '.join(arguments)})"
        if whole and latest:
            return f"sympy.{'Eq' if equal else 'Ne'}(sympy.Symbol({place.key!r}), {target})"
        return ""

    def _truth(self, value: Value, style: int) -> str:
        if (known := constant_truth(value)) is not None:
            return "sympy.true" if known else "sympy.false"
        match value:
            case Bits():
                return f"sympy.Ne({self._number(value, style)}, 0)"
            case Logic("not" | "and" | "or" as op, args):
                return f"sympy.{op.title()}({', '.join(self._truth(arg, style) for arg in args)})"
            case Logic(op, (Bits() | int() as left, Bits() | int() as right)) if op in _RELATIONS:
                return f"sympy.{_RELATIONS[op]}({self._number(left, style)}, {self._number(right, style)})"
        return self._tabulated(value, style)

    def _tabulated(self, value: Value, style: int) -> str:
        bits, rows = _truth_table(value)
        if len(rows) > MOST_TERMS:
            if (1 << len(bits)) - len(rows) > MOST_TERMS:
                raise Declined("the condition needs too long a formula")
            return f"sympy.Not({self._tabulated(negation(value), style)})"
        digits = [self._digit(bit, style) for bit in bits]
        terms = [[f"sympy.Eq({digit}, {on})" for digit, on in zip(digits, row, strict=True)] for row in rows]
        return _joined("Or", [_joined("And", term) for term in terms])

    def _number(self, value: Bits | int, style: int) -> str:
        if isinstance(value, int):
            return str(int(value))
        places = [self._places[bit] for bit in value.bits]
        whole = [Place(places[0].key, position, len(places)) for position in reversed(range(len(places)))]
        if places == whole and not self._indexes(style):
            return f"sympy.Symbol({places[0].key!r})"
        digits = (self._digit(bit, style) for bit in value.bits)
        return " + ".join(f"{1 << index} * {digit}" if index else digit for index, digit in enumerate(digits))

    def _digit(self, bit: int, style: int) -> str:
        place = self._places[bit]
        if place.record != LATEST:
            raise Declined("an expression reads only the latest record of a key")
        symbol = f"sympy.Symbol({place.key!r})"
        if place.width == 1:
            return symbol
        if self._indexes(style):
            return f"sympy.IndexedBase({place.key!r})[{place.position}]"
        shifted = f"sympy.floor({symbol} / {place.weight})" if place.weight > 1 else symbol
        return f"sympy.Mod({shifted}, 2, evaluate=False)" if place.position else shifted

    def _indexes(self, style: int) -> bool:
        """One expression cannot read a key both as a number and by its digits."""
        return self._modern and style % 2 == 1
