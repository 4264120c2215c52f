"""Classical bits as formulas in the outcomes of measurements, so that no branch has to be followed."""

from __future__ import annotations

import functools
import itertools
import operator
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from qfuzz.oracles.limits import Undecided
from qfuzz.program.expressions import bits_in, evaluate_value
from qfuzz.program.form import Bits, Logic, Value

MOST_TABLED = 8  # bits that arithmetic may read
DEEPEST = 50


class Outcome(NamedTuple):
    """Of the measurement into `bit` that has `earlier` such measurements before it."""

    bit: int
    earlier: int


class Product(NamedTuple):
    """Holds where all factors do. With none, it is the constant 1."""

    factors: frozenset[Parity]
    depth: int = 0  # of the products within each other


Parity: TypeAlias = frozenset[Outcome | Product]  # the exclusive or of its members
ONE = Product(frozenset())
NEVER: Parity = frozenset()
ALWAYS: Parity = frozenset([ONE])


def all_of(conditions: Iterable[Parity]) -> Parity:
    factors: set[Parity] = set()
    for condition in conditions:
        only = next(iter(condition)) if len(condition) == 1 else None
        factors |= only.factors if isinstance(only, Product) else {condition}
    if NEVER in factors or any(factor ^ ALWAYS in factors for factor in factors):
        return NEVER
    return factors.pop() if len(factors) == 1 else _product(frozenset(factors))


@functools.lru_cache(maxsize=1 << 14)
def _product(factors: frozenset[Parity]) -> Parity:
    """Both sides get the very same object, so comparing nested products does not walk through them."""
    if (depth := 1 + max(map(_depth, factors), default=0)) > DEEPEST:
        raise Undecided("its classical logic is nested too deeply")
    return frozenset([Product(factors, depth) if factors else ONE])


def _depth(parity: Parity) -> int:
    return max((member.depth for member in parity if isinstance(member, Product)), default=0)


def any_of(conditions: Iterable[Parity]) -> Parity:
    return ALWAYS ^ all_of(ALWAYS ^ condition for condition in conditions)


def are_equal(first: Sequence[Parity], second: Sequence[Parity]) -> Parity:
    return all_of(ALWAYS ^ one ^ other for one, other in itertools.zip_longest(first, second, fillvalue=NEVER))


def outcomes_in(parity: Parity) -> set[Outcome]:
    found, left = set(parity), list(parity)
    while left:
        if isinstance(member := left.pop(), Product):
            fresh = set().union(*member.factors) - found
            found |= fresh
            left += fresh
    return {member for member in found if isinstance(member, Outcome)}


def digits_of(value: Value, bits: Mapping[int, Parity]) -> list[Parity]:
    """The least significant first. A bit that `bits` lacks is 0. Raises `Undecided`."""
    if isinstance(value, Bits):
        return [bits.get(bit, NEVER) for bit in value.bits]
    if not isinstance(value, Logic):
        return [ALWAYS if value >> place & 1 else NEVER for place in range(value.bit_length())]
    args = [digits_of(arg, bits) for arg in value.args]
    columns = list(itertools.zip_longest(*args, [NEVER] * value.width, fillvalue=NEVER))
    match value.op:
        case "cast":
            digits = args[0]
        case "not":
            digits = [ALWAYS ^ any_of(args[0])]
        case "and" | "or":
            digits = [(all_of if value.op == "and" else any_of)(map(any_of, args))]
        case "==" | "!=":
            digits = [are_equal(*args) ^ (ALWAYS if value.op == "!=" else NEVER)]
        case "~":
            digits = [ALWAYS ^ column[0] for column in columns]
        case "^":
            digits = [column[0] ^ column[1] for column in columns]
        case "&" | "|":
            digits = [(all_of if value.op == "&" else any_of)(column[:2]) for column in columns]
        case _:
            digits = _tabled(value, bits)
    return [*digits, *[NEVER] * value.width][: value.width]


def _tabled(value: Logic, bits: Mapping[int, Parity]) -> list[Parity]:
    """The algebraic normal form, from the table of all values."""
    read = [bit for bit in dict.fromkeys(bits_in(value)) if bits.get(bit)]
    if len(read) > MOST_TABLED:
        raise Undecided(f"it does arithmetic on more than {MOST_TABLED} measured bits")
    subsets = [[bit for place, bit in enumerate(read) if row >> place & 1] for row in range(1 << len(read))]
    table = [int(evaluate_value(value, sum(1 << bit for bit in subset))) for subset in subsets]
    for place, row in itertools.product(range(len(read)), range(len(table))):
        if row >> place & 1:
            table[row] ^= table[row ^ 1 << place]
    terms = [(all_of(bits[bit] for bit in subset), mask) for subset, mask in zip(subsets, table, strict=True) if mask]
    return [
        functools.reduce(operator.xor, (term for term, mask in terms if mask >> place & 1), NEVER)
        for place in range(value.width)
    ]
