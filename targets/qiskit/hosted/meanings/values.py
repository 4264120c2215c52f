"""Bits, counts and symbolic expressions."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from qfuzz.targets.laws.hosted.meanings import Undefined
from qfuzz.targets.qiskit.hosted.simulation import evaluate

MARGIN, LARGEST = 0.02, 300


def bit_rows(numbers: Any, width: int) -> Any:
    """The last axis holds the bits of each number."""
    return np.array(np.array(numbers, object)[..., None] >> np.arange(width, dtype=object) & 1, int)


def bit_strings(rows: Any) -> list[str]:
    return ["".join(map(str, row[::-1])) for row in np.reshape(rows, (-1, np.shape(rows)[-1]))]


def tally(keys: Iterable[Any]) -> dict[Any, int]:
    return dict(Counter(keys))


def spaced(text: str, low_bits: int) -> str:
    """As counts show two registers."""
    return f"{text[:-low_bits]} {text[-low_bits:]}".strip()


def is_tame(formula: str, point: Sequence[float]) -> bool:
    """Whether each part of the formula is real, modest and away from any pole, jump or kink at this point."""

    def value(node: Any) -> Any:
        return eval(ast.unparse(node), {"np": np, **dict(zip("xyz", map(np.float64, point)))})

    def is_safe(node: Any) -> bool:
        if isinstance(node, ast.Call):
            name, argument = ast.unparse(node.func), value(node.args[0])
            room = {"np.log": argument, "np.arcsin": 1 - abs(argument), "np.arccos": 1 - abs(argument)}
            return bool(room.get(name, abs(argument) if name in ("np.sign", "np.abs") else 1) > MARGIN)
        if isinstance(node.op, ast.Pow):
            is_whole = ast.unparse(node.right).lstrip("-").isdigit()
            return bool((abs(value(node.left)) if is_whole else value(node.left)) > MARGIN)
        return not isinstance(node.op, ast.Div) or abs(value(node.right)) > MARGIN

    nodes = [node for node in ast.walk(ast.parse(formula)) if isinstance(node, (ast.Call, ast.BinOp))]
    with np.errstate(all="ignore"):
        return all(is_safe(node) and abs(value(node)) < LARGEST for node in reversed(nodes))


def slope(function: Callable[..., float], point: Sequence[float], axis: int) -> float:
    """By central differences, where two step sizes agree."""
    steps = [(size, size * np.eye(len(point))[axis]) for size in (1e-5, 3e-6)]
    coarse, fine = ((function(*(point + step)) - function(*(point - step))) / (2 * size) for size, step in steps)
    if not abs(coarse - fine) < 1e-6 * max(1, abs(fine)):
        raise Undefined
    return fine


def own_part(expression: Any, values: Mapping[Any, Any]) -> dict[Any, Any]:
    return {symbol: value for symbol, value in values.items() if symbol in expression.parameters}


def number_at(expression: Any, values: Mapping[Any, float]) -> complex:
    return complex(expression.bind(own_part(expression, values)) if hasattr(expression, "bind") else expression)


def classical_value(expression: Any, bits: Sequence[Any], number: int) -> int:
    """Of a tree of the SDK's, where `number` holds the values of the bits."""
    return evaluate(expression, {bit: bit for bit in bits}, {bit: number >> at & 1 for at, bit in enumerate(bits)})
