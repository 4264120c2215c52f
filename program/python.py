"""Reads programs that are written in Python."""

from __future__ import annotations

import ast


def free_names(tree: ast.AST) -> list[str]:
    """Those that it reads and nowhere binds, each once."""
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    local = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    local |= {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    local |= {node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    local |= {(node.asname or node.name).partition(".")[0] for node in ast.walk(tree) if isinstance(node, ast.alias)}
    return list(dict.fromkeys(node.id for node in names if node.id not in local))
