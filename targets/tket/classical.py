"""Assignments and conditions as TKET's classical operations.

TKET does not say how wide the parts of an expression are. So an expression is written as one only where all its parts
have one width and none can overflow before it is compared or shifted down, and otherwise as a truth table.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from qfuzz.program.expressions import COMPARISONS, as_equality, bits_in, evaluate_value, width_of
from qfuzz.program.form import Bits, Logic, Value
from qfuzz.targets.compiler import Declined
from qfuzz.targets.tket.boxes import flags
from qfuzz.targets.tket.source import CircuitSource

WIDEST_TABLE = 8
WIDEST_CONDITION = 32
_BITWISE = {"&": "And", "|": "Or", "^": "Xor", "~": "Not"}
_ON_BITS = {**_BITWISE, "and": "And", "or": "Or", "not": "Not", "==": "Eq", "!=": "Neq"}
_ON_REGISTERS = {**_BITWISE, "+": "Add", "-": "Sub", "*": "Mul", "<<": "Lsh", ">>": "Rsh"}
_COMPARISONS = {"==": "Eq", "!=": "Neq", "<": "Lt", ">": "Gt", "<=": "Leq", ">=": "Geq"}


class _NoExpression(Exception):
    pass


def on_bits(circuit: CircuitSource, bits: Sequence[int], value: int) -> str:
    return f"condition_bits={circuit.units((), bits)}, condition_value={value}"


def plain_condition(condition: Value) -> tuple[tuple[int, ...], int] | None:
    """The bits and value of a condition that a `Conditional` can hold."""
    match condition:
        case Logic("not", (Bits(bits),)):
            found: tuple[tuple[int, ...], int] | None = bits, 0
        case _:
            found = as_equality(condition)
    if found and len(set(found[0])) == len(found[0]) <= WIDEST_CONDITION and not found[1] >> len(found[0]):
        return found
    return None


def condition_keyword(circuit: CircuitSource, condition: Value) -> str | None:
    """The `condition=` argument, for which pytket adds the classical operations and scratch bits itself."""
    try:
        match condition:
            case Logic(op, (Bits() | Logic() as left, int(limit))) if op in COMPARISONS and width_of(left) > 1:
                fits = not limit >> width_of(left) and (op, limit) != ("<", 0)
                if fits and circuit.is_main and not _may_overflow(left):
                    return f"condition=reg_{_COMPARISONS[op].lower()}({_register_term(circuit, left)}, {limit})"
            case Logic(op) if circuit.is_main and op not in COMPARISONS:
                return f"condition={_bit_expression(circuit, condition)}"
    except _NoExpression:
        pass
    return None


def store_condition(circuit: CircuitSource, condition: Value, style: int) -> int:
    """Evaluates a condition into a scratch bit."""
    flag = circuit.scratch_bit()
    assign(circuit, (flag,), condition if width_of(condition) == 1 else Logic("!=", (condition, 0)), style, "")
    return flag


def assign(circuit: CircuitSource, bits: tuple[int, ...], value: Value, style: int, when: str) -> None:
    spellings = [*_primitives(circuit, bits, value), *_expressions(circuit, bits, value)]
    if (not spellings or style % 4 == 3) and (tables := list(_tables(circuit, bits, value, style // 4))):
        spellings, circuit.script.has_tables = tables, True
    if not spellings:
        raise Declined("TKET cannot compute this classical value")
    circuit.call(*spellings[style % len(spellings)], when)


def _primitives(circuit: CircuitSource, bits: tuple[int, ...], value: Value) -> Iterator[tuple[str, ...]]:
    targets = circuit.units((), bits)
    if not any(True for _ in bits_in(value)):
        number = evaluate_value(value, 0) % (1 << len(bits))
        yield "add_c_setbits", flags(number >> place & 1 for place in range(len(bits))), targets
        if bits in circuit.registers:
            yield "add_c_setreg", str(number), circuit.registers[bits]
    match value:
        case Bits(sources) if len(sources) == len(bits) and _distinct(*sources, *bits):
            yield "add_c_copybits", circuit.units((), sources), targets
            if bits in circuit.registers and sources in circuit.registers:
                yield "add_c_copyreg", circuit.registers[sources], circuit.registers[bits]
        case Logic(op, (Bits(sources), int(limit))) if op in COMPARISONS and len(bits) == 1:
            top = (1 << len(sources)) - 1
            ranges = {"==": (limit, limit), "<": (0, limit - 1), "<=": (0, limit), ">": (limit + 1, top)}
            low, high = {**ranges, ">=": (limit, top), "!=": (1, top if limit == 0 else 0)}[op]
            if low <= high < 1 << WIDEST_CONDITION and _distinct(*sources, *bits):
                yield "add_c_range_predicate", str(low), str(high), circuit.units((), sources), circuit.bits[bits[0]]
        case Logic(op, args, width) if _ON_BITS.get(op) in _BITWISE.values() and width == len(bits):
            operands = [arg.bits for arg in args if isinstance(arg, Bits) and len(arg.bits) == width]
            unary = len(args) == 1
            if len(operands) == len(args) and len(set(operands)) == len(args) and not (unary and bits in operands):
                method = f"add_c_{_ON_BITS[op].lower()}"
                if width == 1:
                    yield method, *(circuit.bits[bit] for (bit,) in (*operands, bits))
                elif op in _BITWISE and all(operand in circuit.registers for operand in (*operands, bits)):
                    yield f"{method}_to_registers", *(circuit.registers[operand] for operand in (*operands, bits))


def _expressions(circuit: CircuitSource, bits: tuple[int, ...], value: Value) -> Iterator[tuple[str, ...]]:
    wired = circuit.script.has("Circuit.add_clexpr_from_logicexp")
    # The older ClassicalExpBox names its bits, so it cannot stand in a subcircuit.
    if not isinstance(value, Logic) or value.width != len(bits) or not (wired or circuit.is_main):
        return
    try:
        kind = "bit" if len(bits) == 1 else "register"
        text = _bit_expression(circuit, value) if kind == "bit" else _register_term(circuit, value)
    except _NoExpression:
        return
    inside_operand = any(bits[0] in operand and operand != bits for operand in _operands(value))  # TKET forbids that
    if (kind == "bit" or bits in circuit.registers) and not inside_operand:
        yield "add_clexpr_from_logicexp" if wired else f"add_classicalexpbox_{kind}", text, circuit.units((), bits)


def _tables(circuit: CircuitSource, bits: tuple[int, ...], value: Value, style: int) -> Iterator[tuple[str, ...]]:
    inputs = [bit for bit in dict.fromkeys(bits_in(value)) if bit not in bits]
    operands = [*inputs, *bits]
    if len(operands) > WIDEST_TABLE:
        return
    results = [
        evaluate_value(value, sum((row >> place & 1) << bit for place, bit in enumerate(operands))) % (1 << len(bits))
        for row in range(1 << len(operands))
    ]
    if len(bits) > 1 or not inputs or style % 2:
        table = [row % (1 << len(inputs)) | result << len(inputs) for row, result in enumerate(results)]
        yield "add_c_transform", repr(table), circuit.units((), operands)
    elif bits[0] in bits_in(value):
        yield "add_c_modifier", flags(results), circuit.units((), inputs), circuit.bits[bits[0]]
    else:
        yield "add_c_predicate", flags(results[: 1 << len(inputs)]), circuit.units((), inputs), circuit.bits[bits[0]]


def _distinct(*bits: int) -> bool:
    return len(set(bits)) == len(bits)


def _operands(value: Value) -> Iterator[tuple[int, ...]]:
    if isinstance(value, Bits):
        yield value.bits
    elif isinstance(value, Logic):
        for arg in value.args:
            yield from _operands(arg)


def _bit_expression(circuit: CircuitSource, value: Logic) -> str:
    operands = set(_operands(value))
    mixed = any(len(operand) > 1 for operand in operands) and not circuit.script.has("Circuit.add_clexpr_from_logicexp")
    if mixed or not _distinct(*(bit for operand in operands for bit in operand)):
        raise _NoExpression
    return _bit_term(circuit, value)


def _bit_term(circuit: CircuitSource, value: Value) -> str:
    if width_of(value) != 1:
        raise _NoExpression
    if not isinstance(value, Logic):
        return circuit.bits[value.bits[0]] if isinstance(value, Bits) else str(int(value))
    if all(isinstance(arg, int) for arg in value.args):
        raise _NoExpression
    if value.op in _ON_BITS and all(width_of(arg) == 1 for arg in value.args):
        return f"Bit{_ON_BITS[value.op]}({', '.join(_bit_term(circuit, arg) for arg in value.args)})"
    if value.op in _COMPARISONS:
        return _on_registers(circuit, _COMPARISONS[value.op], value.args, max(map(width_of, value.args)))
    raise _NoExpression


def _register_term(circuit: CircuitSource, value: Value) -> str:
    if isinstance(value, Bits) and value.bits in circuit.registers:
        return circuit.registers[value.bits]
    if isinstance(value, Logic) and value.op in _ON_REGISTERS:
        return _on_registers(circuit, _ON_REGISTERS[value.op], value.args, value.width)
    raise _NoExpression


def _may_overflow(value: Value) -> bool:
    return isinstance(value, Logic) and (value.op in ("+", "-", "*", "<<", "~") or any(map(_may_overflow, value.args)))


def _on_registers(circuit: CircuitSource, name: str, args: Sequence[Value], width: int) -> str:
    widths = {width_of(arg) for arg in args if not isinstance(arg, int)}
    if widths != {width} or any(width_of(arg) > width for arg in args):
        raise _NoExpression
    if name in (*_COMPARISONS.values(), "Rsh") and any(map(_may_overflow, args)):
        raise _NoExpression
    terms = (str(int(arg)) if isinstance(arg, int) else _register_term(circuit, arg) for arg in args)
    return f"Reg{name}({', '.join(terms)})"
