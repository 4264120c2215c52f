"""Cuts a reproducer's source down to the statements that its proof needs."""

from __future__ import annotations

import ast


def assigned_in(source: str) -> set[str]:
    return _names(source, ast.Store)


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


def without_unused_wire_lists(source: str) -> str:
    """Drops the lines that list the qubits or bits for a proof that does not read them."""
    read = _names(source, ast.Load)
    unused: set[int] = set()
    for statement in ast.parse(source).body:
        assigned = assigned_in(ast.unparse(statement)) if isinstance(statement, ast.Assign) else set()
        if assigned and assigned <= {"qubits", "bits"} - read:
            unused.update(range(statement.lineno, (statement.end_lineno or 0) + 1))
    return "\n".join(line for row, line in enumerate(source.split("\n"), start=1) if row not in unused)
