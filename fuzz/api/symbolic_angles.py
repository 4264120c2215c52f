"""The symbolic angles of an SDK's circuit. Adapters read bound circuits only, which no longer show them."""

from __future__ import annotations

import ast
import math
import re
from collections.abc import Iterable, Sequence

from qfuzz.program.expressions import ARITHMETIC
from qfuzz.program.form import Angle, Arith, Gate, Program, Symbol

_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}


def formulas_of(texts: Iterable[str], symbols: Sequence[str]) -> Program:
    """A program of phases that has each symbol, and each of the circuit's formulas, for an angle."""
    if not symbols:
        return Program.of(0, ())
    names = "|".join(map(re.escape, sorted(symbols, key=len, reverse=True)))
    pattern, numbers = re.compile(rf"(?<![\w.])(?:{names})(?![\w(])"), {name: at for at, name in enumerate(symbols)}
    angles: list[Angle] = [Symbol(name) for name in symbols]
    for text in texts:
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
