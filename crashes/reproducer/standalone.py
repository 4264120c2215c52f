"""Makes rendered source stand alone: finds its imports, and copies in the toolkit functions that it calls."""

from __future__ import annotations

import ast
import importlib.util
import io
import sys
import tokenize
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from qfuzz.program.python import free_names


class _WithoutAnnotations(ast.NodeTransformer):
    def visit_arg(self, node: ast.arg) -> ast.arg:
        node.annotation = None
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        return ast.Assign([node.target], node.value, lineno=node.lineno) if node.value else ast.Pass()


@cache
def _top_level(module: str, folders: tuple[str, ...]) -> dict[str, ast.stmt]:
    """The statement that defines each of a module's names. The module is read, never imported."""
    in_folders = (Path(folder, *module.split(".")).with_suffix(".py") for folder in folders)
    path = next((path for path in in_folders if path.exists()), None)
    if path is None:
        spec = importlib.util.find_spec(module)
        assert spec is not None and spec.origin is not None, module
        path = Path(spec.origin)
    found: dict[str, ast.stmt] = {}
    for statement in _WithoutAnnotations().visit(ast.parse(path.read_text(encoding="utf-8"))).body:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            found[statement.name] = statement
        elif isinstance(statement, ast.Import):
            found |= {(alias.asname or alias.name).partition(".")[0]: ast.Import([alias]) for alias in statement.names}
        elif isinstance(statement, ast.ImportFrom):
            origin = importlib.util.resolve_name(
                "." * statement.level + (statement.module or ""), module.rpartition(".")[0]
            )
            found |= {alias.asname or alias.name: ast.ImportFrom(origin, [alias], 0) for alias in statement.names}
        else:
            for node in ast.walk(statement):
                if isinstance(node, ast.alias) or (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)):
                    found.setdefault(node.id if isinstance(node, ast.Name) else node.asname or node.name, statement)
    return found


@cache
def _text_and_names(statement: ast.stmt) -> tuple[str, list[str]]:
    return ast.unparse(statement), list(free_names(statement))


def gather(
    source: str, toolkits: Sequence[str], imports: Mapping[str, str], folders: Sequence[str] = ()
) -> tuple[list[str], list[str]]:
    """The import lines and the copied definitions that the source needs."""
    lines: set[str] = set()
    copies: list[str] = []
    seen: set[int] = set()

    def resolve(name: str, module: str) -> bool:
        statement = _top_level(module, tuple(folders)).get(name)
        if statement is None or id(statement) in seen:
            return statement is not None
        seen.add(id(statement))
        if isinstance(statement, ast.ImportFrom) and (statement.module or "").startswith("qfuzz."):
            return resolve(statement.names[0].name, statement.module or "")
        if isinstance(statement, ast.Import | ast.ImportFrom):
            lines.add(ast.unparse(statement))
        else:
            text, names = _text_and_names(statement)
            for inner in names:
                resolve(inner, module)
            copies.append(text)
        return True

    for name in free_names(ast.parse(source)):
        if not any(resolve(name, module) for module in toolkits) and name in imports:
            if imports[name].startswith("from qfuzz."):  # the meanings of laws
                resolve(name, imports[name].split()[1])
            else:
                lines.add(imports[name])
    return _merged(lines), copies


def _merged(lines: set[str]) -> list[str]:
    names: dict[str, list[str]] = defaultdict(list)
    for line in sorted(lines):
        name = line.partition(" import ")[2]
        if name and not any(name in taken for taken in names.values()):  # a package often re-exports its modules' names
            names[line.split()[1]].append(name)
    merged = [line for line in lines if not line.startswith("from ")]
    merged += [f"from {module} import {', '.join(imported)}" for module, imported in names.items()]
    return sorted(merged, key=lambda line: (not is_standard(line), line.startswith("from "), line))


def is_standard(import_line: str) -> bool:
    return import_line.split()[1].partition(".")[0] in sys.stdlib_module_names


def joined(*parts: str) -> str:
    return "\n".join(part.strip("\n") for part in parts if part.strip())


def indented(source: str) -> str:
    """One level deeper, leaving the inside of multi-line strings as it is."""
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    inside = {row for token in tokens for row in range(token.start[0] + 1, token.end[0] + 1)}
    rows = enumerate(source.rstrip("\n").split("\n"), start=1)
    return "\n".join(line if row in inside or not line else "    " + line for row, line in rows)
