"""What TKET's classical operations compute. Reproducers carry copies of these functions.

An expression is an int, a list of bits (least significant first), or a tuple of an operator's name and its operands.
"""

from __future__ import annotations

import operator
from collections.abc import Mapping
from typing import Any

from pytket.circuit import Bit, BitRegister, Circuit

OPERATORS = {
    "And": operator.and_,
    "Or": operator.or_,
    "Xor": operator.xor,
    "Not": operator.invert,
    "Eq": operator.eq,
    "Neq": operator.ne,
    "Lt": operator.lt,
    "Gt": operator.gt,
    "Leq": operator.le,
    "Geq": operator.ge,
    "Add": operator.add,
    "Sub": operator.sub,
    "Mul": operator.mul,
    "Lsh": lambda value, shift: value << min(shift, 64),
    "Rsh": operator.rshift,
    "Zero": lambda: 0,
    "One": lambda: -1,
    "Table": lambda index, *table: table[index],
}


def assignments(op: Any, args: list[Any]) -> list[tuple[list[Any], Any]]:
    """A classical operation as pairs of the bits that it writes and their new value."""
    kind = op.type.name
    if kind == "SetBits":
        return [([bit], int(value)) for bit, value in zip(args, op.values)]
    if kind == "CopyBits":
        return [(args[len(args) // 2 :], args[: len(args) // 2])]
    if kind == "RangePredicate":
        return [(args[-1:], ("And", ("Geq", args[:-1], op.lower), ("Leq", args[:-1], op.upper)))]
    if kind == "MultiBit":
        size = len(args) // serialised(op, args)["n"]
        return [pair for at in range(0, len(args), size) for pair in assignments(op.basic_op, args[at : at + size])]
    if kind == "ClExpr":
        return [([args[at] for at in op.expr.output_posn], wired_expression(op.expr.expr, op.expr, args))]
    if kind == "ClassicalExpBox":
        return [(args[op.get_n_i() :], logic_expression(op.get_exp()))]
    table = [int(value) for value in serialised(op, args)["values"]]
    inputs = args[:-1] if kind == "ExplicitPredicate" else args
    return [(args if kind == "ClassicalTransform" else args[-1:], ("Table", inputs, *table))]


def serialised(op: Any, args: list[Any]) -> dict[str, Any]:
    """pytket shows an operation's truth table only in its serialised form."""
    alone = Circuit(0, len(args))
    return alone.add_gate(op, alone.bits).to_dict()["commands"][0]["op"]["classical"]


def wired_expression(term: Any, wiring: Any, args: list[Any]) -> Any:
    if type(term).__name__ == "ClBitVar":
        return [args[wiring.bit_posn[term.index]]]
    if type(term).__name__ == "ClRegVar":
        return [args[at] for at in wiring.reg_posn[term.index]]
    if isinstance(term, int):
        return term
    return (term.op.name[3:], *(wired_expression(arg, wiring, args) for arg in term.args))


def logic_expression(term: Any) -> Any:
    if isinstance(term, (Bit, BitRegister)):
        return [term] if isinstance(term, Bit) else term.to_list()
    if isinstance(term, int):
        return term
    return (type(term).__name__[3:], *map(logic_expression, term.args))


def width_of(term: Any) -> int:
    """A result is as wide as its widest operand. Constants have no width of their own."""
    if not isinstance(term, tuple):
        return 0 if isinstance(term, int) else len(term)
    return 1 if term[0] in ("Eq", "Neq", "Lt", "Gt", "Leq", "Geq") else max(map(width_of, term[1:]), default=0)


def value_of(term: Any, values: Mapping[Any, int]) -> int:
    if not isinstance(term, tuple):
        return term if isinstance(term, int) else sum(values[bit] << place for place, bit in enumerate(term))
    result = OPERATORS[term[0]](*(value_of(operand, values) for operand in term[1:]))  # type: ignore[operator]
    return result % (1 << (width_of(term) or 64))
