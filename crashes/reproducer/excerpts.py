"""Cuts a reproducer's source down to the statements that its proof needs."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable

# What recipes set for the oracle's sake. Working out a layout runs the compiler's code, and may be what crashes.
WIRE_LISTS = "qubits|bits"
BOOKKEEPING = WIRE_LISTS + r"|initial|final|final_bits|final_symbols|entanglers|before|(?:renamed|moved|layout)\d+"


def assigned_in(source: str) -> set[str]:
    return _names(source, ast.Store)


def defined_in(source: str) -> set[str]:
    """The names that it sets outside its functions."""
    return {
        name
        for node in ast.parse(source).body
        for name in ({node.name} if isinstance(node, ast.FunctionDef) else assigned_in(ast.unparse(node)))
    }


def _names(source: str, use: type[ast.expr_context]) -> set[str]:
    return {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name) and isinstance(node.ctx, use)}


def _statements(source: str) -> list[str]:
    lines = source.split("\n")
    return ["\n".join(lines[node.lineno - 1 : node.end_lineno]) for node in ast.parse(source).body]


def loading_alone(layout: str, reload: str) -> str:
    """The statement that loads exported text, after those of the layout that it reads."""
    kept = [statement for statement in _statements(reload) if "compiled" in assigned_in(statement)][:1]
    for statement in reversed(_statements(layout)):
        if assigned_in(statement) & _names("\n".join(kept), ast.Load):
            kept.insert(0, statement)
    return "\n".join(kept)


def import_alone(source: str) -> str | None:
    """The start of a recipe, up to where it makes a circuit from a text of its own; None where it does not."""
    kept = []
    for statement in _statements(source):
        if _names(statement, ast.Load).isdisjoint({"circuit", "compiled", "qubits", "bits"}):
            kept.append(statement)
            if "compiled" in assigned_in(statement):
                return "\n".join(kept)
    return None


def operands_of(expression: str) -> list[str]:
    """The parts that `or` and `+` join."""
    match node := ast.parse(expression, mode="eval").body:
        case ast.BoolOp(ast.Or(), parts):
            return [inner for part in parts for inner in operands_of(ast.unparse(part))]
        case ast.BinOp(left, ast.Add(), right):
            return operands_of(ast.unparse(left)) + operands_of(ast.unparse(right))
        case ast.IfExp():  # it would not parse in a comprehension
            return [f"({ast.unparse(node)})"]
    return [ast.unparse(node)]


def plainly(source: str, shorthands: Iterable[tuple[str, str]]) -> str:
    for pattern, replacement in shorthands:
        source = re.sub(pattern, replacement, source)
    return source


def without_unused(source: str, later: str = "", names: str = BOOKKEEPING) -> str:
    """Drops the assignments to these names that nothing reads, here or in the source that comes `later`."""
    lines, read = list[str | None](source.split("\n")), _names(later, ast.Load)
    statements = ast.parse(source).body
    # A function may read a name that is set after it is defined.
    lasting = {name for one in statements if _defines_function(one) for name in _names(ast.unparse(one), ast.Load)}
    for statement in reversed(statements):
        text, first, last = ast.unparse(statement), statement.lineno - 1, statement.end_lineno or 0
        if isinstance(statement, ast.Assign):
            targets = assigned_in(" = ".join(map(ast.unparse, statement.targets)) + " = 0")
            is_spare = text == "compiled = circuit.copy()" or all(re.fullmatch(names, name) for name in targets)
            if targets and is_spare and targets.isdisjoint(read | lasting):
                lines[first:last] = [None] * (last - first)
                continue
            if text.startswith("qubits = q = ") and "qubits" not in read | lasting:
                lines[first] = (lines[first] or "").removeprefix("qubits = ")
            read -= targets
        read |= _names(text, ast.Load)
    return "\n".join(line for line in lines if line is not None)


def _defines_function(statement: ast.stmt) -> bool:
    return any(isinstance(node, ast.FunctionDef | ast.Lambda) for node in ast.walk(statement))
