"""The symbolic angles of an SDK's circuit. Adapters read bound circuits only, which no longer show them."""

from __future__ import annotations

import ast
import importlib
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from qfuzz.program.expressions import ARITHMETIC
from qfuzz.program.form import Angle, Arith, Gate, Program, Symbol

_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}


def formulas_of(target: str, circuit: Any, symbols: Sequence[str]) -> Program:
    """A program of phases that has each symbol, and each of the circuit's formulas, for an angle."""
    if not symbols:
        return Program.of(0, ())
    names = "|".join(map(re.escape, sorted(symbols, key=len, reverse=True)))
    pattern, numbers = re.compile(rf"(?<![\w.])(?:{names})(?![\w(])"), {name: at for at, name in enumerate(symbols)}
    angles: list[Angle] = [Symbol(name) for name in symbols]
    for text in _TEXTS[target](circuit):
        plain, count = pattern.subn(lambda match: f"_[{numbers[match[0]]}]", text)  # a name may be any text
        try:
            angles += [_angle(ast.parse(plain, mode="eval").body, symbols)] if count else []
        except (SyntaxError, RecursionError):
            angles.append(_unknown(symbols))
    return Program.of(0, [Gate("gphase", (), (angle,)) for angle in angles])


def _unknown(symbols: Sequence[str]) -> Angle:
    """Stands for a function of which nothing is known: it is not smooth, and may magnify rounding."""
    return Arith("exp", (Arith("abs", (Symbol(symbols[0]),)),))


def _angle(node: ast.expr, symbols: Sequence[str]) -> Angle:
    match node:
        case ast.Constant(int(number) | float(number)):
            return float(number)
        case ast.Subscript(ast.Name("_"), ast.Constant(int(index))):
            return Symbol(symbols[index])
        case ast.Name() | ast.Subscript():
            return math.pi  # a constant, or a loop's counter
        case ast.UnaryOp(ast.USub(), operand):
            return Arith("neg", (_angle(operand, symbols),))
        case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
            return Arith(_OPERATORS[type(operator)], (_angle(left, symbols), _angle(right, symbols)))
        case ast.Call(ast.Name(name), [argument]) if name.lower() in ARITHMETIC:
            return Arith(name.lower(), (_angle(argument, symbols),))
    return _unknown(symbols)


def _of_qiskit(circuit: Any) -> Iterator[str]:
    yield str(circuit.global_phase)
    for item in circuit.data:
        symbolic = [param for param in item.params if getattr(param, "parameters", None)]
        for param in symbolic:
            yield from _of_qiskit(param) if hasattr(param, "data") else [str(param)]
        if symbolic and not item.is_standard_gate():
            operation = getattr(item.operation, "base_op", item.operation)
            # Only a gate that was made from a circuit hides formulas; a library gate would be synthesised.
            if type(operation).__name__ in ("Gate", "Instruction", "ControlledGate") and operation.definition:
                yield from _of_qiskit(operation.definition)


def _of_tket(value: Any, key: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        yield from (text for name, item in value.items() for text in _of_tket(item, name))
    elif isinstance(value, list):
        yield from (text for item in value for text in _of_tket(item, key))
    elif isinstance(value, str) and key not in ("name", "type", "id", "args", "qubits", "bits", "opgroup"):
        yield value


def _of_cirq(value: Any) -> Iterator[str]:
    if isinstance(value, importlib.import_module("sympy").Expr):
        yield str(value)
    elif isinstance(value, Mapping | list | tuple):
        yield from (
            text for item in (value.values() if isinstance(value, Mapping) else value) for text in _of_cirq(item)
        )
    elif hasattr(value, "_json_dict_"):
        yield from _of_cirq(value._json_dict_())


_TEXTS = {"qiskit": _of_qiskit, "tket": lambda circuit: _of_tket(circuit.to_dict()), "cirq": _of_cirq}
