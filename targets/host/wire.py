"""Shorthands for adapters that write the JSON of `program.codec`."""

from __future__ import annotations

import ast
import base64
from collections.abc import Sequence
from typing import Any

import numpy as np

from qfuzz.targets.host.adapter import Unreadable

_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}
_FUNCTIONS = ("abs", "sin", "cos", "tan", "asin", "acos", "atan", "exp", "log", "sqrt")


def node(kind: str, /, **fields: Any) -> dict[str, Any]:
    """Any node by its class's name, such as `node("measure", qubits=[0], bits=[1])`."""
    return {"is": kind, **fields}


def complex_run(values: Any) -> dict[str, Any]:
    return node("complex", parts=np.ascontiguousarray(values, dtype=complex).ravel().view(float).tolist())


def library_object(name: str, qubits: Sequence[int], params: Sequence[Any] = (), **data: Any) -> dict[str, Any]:
    return node("gate", name=name, qubits=list(qubits), params=list(params), data=node("data", items=data))


def matrix_gate(matrix: Any, qubits: Sequence[int]) -> Any:
    """A gate by its matrix, in which `qubits[0]` is the most significant."""
    if not qubits:
        return ["gphase", [], [float(np.angle(np.ravel(matrix)[0]))]]
    packed = base64.b64encode(np.asarray(matrix, dtype="<c16").tobytes()).decode()  # decimals cost 50 times as much
    return library_object("unitary", qubits, matrix=node("packed", entries=packed))


def angle_from_text(text: str) -> Any:
    """An angle expression in Python's syntax, such as an SDK prints for one that holds a loop's variable."""

    def convert(tree: ast.AST) -> Any:
        if isinstance(tree, ast.Constant) and isinstance(tree.value, (int, float)):
            return float(tree.value)
        if isinstance(tree, ast.Name):
            return node("symbol", name=tree.id)
        if isinstance(tree, ast.UnaryOp) and isinstance(tree.op, ast.USub):
            return node("arith", op="neg", args=[convert(tree.operand)])
        if isinstance(tree, ast.BinOp) and type(tree.op) in _OPERATORS:
            return node("arith", op=_OPERATORS[type(tree.op)], args=[convert(tree.left), convert(tree.right)])
        if isinstance(tree, ast.Call) and isinstance(tree.func, ast.Name) and tree.func.id in _FUNCTIONS:
            return node("arith", op=tree.func.id, args=[convert(tree.args[0])])
        raise Unreadable(f"the angle {text}")

    try:
        return convert(ast.parse(text, mode="eval").body)
    except SyntaxError as error:
        raise Unreadable(f"the angle {text}") from error
