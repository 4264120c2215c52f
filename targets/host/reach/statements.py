"""The statements and arguments of a module that count towards reach, and the probes that show them met.

A probe is named `module:function:mark`. The mark is a line, counted from the function's `def`, or an argument's name.
"""

from __future__ import annotations

import ast
import collections
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

HITS = "__reached__"  # a built-in dictionary, in which each probe sets its name
DRAWING = re.compile(r"(?<![a-z])(repr|draw(er|ing)?|diagrams?|plot|visuali[sz]\w+|testing|test)(?![a-z])|__str__")
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_UNCOUNTED = (ast.Raise, ast.Pass, ast.Global, ast.Nonlocal)


class Function(NamedTuple):
    """`name` is qualified, and ends in `#2` for the second of that name. `runs` has the lines behind each probe."""

    name: str
    node: Any
    runs: dict[int, list[int]]
    arguments: list[str]


def add_probes(tree: ast.Module, module: str) -> list[Function]:
    """Changes the tree. Every line keeps its number."""
    functions, seen = [], collections.Counter[str]()
    for name, node in list(_definitions(tree, "")):
        seen[name] += 1
        function = Function(name + f"#{seen[name]}" * (seen[name] > 1), node, {}, [])
        prefix = f"{module}:{function.name}:"
        _probe_block(node.body, function, prefix)
        if function.runs:
            functions.append(function)
            if is_public(name):
                start = int(ast.get_docstring(node, clean=False) is not None)
                node.body[start:start] = _argument_probes(function, prefix)
    return functions


def is_public(name: str) -> bool:
    return not any(part.startswith(("_", "<")) and part not in ("__init__", "__call__") for part in name.split("."))


def _definitions(parent: ast.AST, prefix: str) -> Iterator[tuple[str, Any]]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.ClassDef):
            yield from _definitions(node, f"{prefix}{node.name}.")
        elif isinstance(node, _SCOPES):
            if not DRAWING.search(node.name):
                yield prefix + node.name, node
                yield from _definitions(node, f"{prefix}{node.name}.<locals>.")
        elif not isinstance(node, ast.expr):
            yield from _definitions(node, prefix)


def _probe_block(block: list[ast.stmt], function: Function, prefix: str) -> None:
    """Statements with no branch between them share one probe. It stands before the last, so that it claims no more."""
    runs: list[list[ast.stmt]] = [[]]
    for statement in block:
        is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
        if not (is_text or isinstance(statement, _UNCOUNTED)):
            runs[-1].append(statement)
        if not isinstance(statement, _SCOPES) and (inner := _blocks_in(statement)):
            runs.append([])
            for one in inner:
                _probe_block(one, function, prefix)
    for run in filter(None, runs):
        mark = run[-1].lineno - function.node.lineno
        function.runs.setdefault(mark, []).extend(statement.lineno for statement in run)
        block.insert(block.index(run[-1]), _probe(prefix + str(mark), run[-1].lineno))


def _blocks_in(statement: ast.stmt) -> list[list[ast.stmt]]:
    owners = [statement, *getattr(statement, "handlers", ()), *getattr(statement, "cases", ())]
    blocks = (getattr(owner, part, []) for owner in owners for part in ("body", "orelse", "finalbody"))
    return [block for block in blocks if block]


def _argument_probes(function: Function, prefix: str) -> Iterator[ast.stmt]:
    """An argument is met when it differs from its default. The test calls no code of the value's own."""
    given = function.node.args
    positional = zip(reversed([*given.posonlyargs, *given.args]), reversed(given.defaults))
    for argument, default in [*reversed(list(positional)), *zip(given.kwonlyargs, given.kw_defaults)]:
        if isinstance(default, ast.Constant) and not (name := argument.arg).startswith("_"):
            value = default.value
            test = f"{name} is not {ast.unparse(default)}"
            if not (value is None or value is ... or isinstance(value, bool)):
                test = f"{name}.__class__ is not ({value!r}).__class__ or {name} != {ast.unparse(default)}"
            function.arguments.append(name)
            condition, line = ast.parse(test, mode="eval").body, function.node.lineno
            yield ast.If(ast.increment_lineno(condition, line - 1), [_probe(prefix + name, line)], [], **_place(line))


def _probe(name: str, line: int) -> ast.stmt:
    at = _place(line)
    key = ast.Subscript(ast.Name(HITS, ast.Load(), **at), ast.Constant(name, **at), ast.Store(), **at)
    return ast.Assign([key], ast.Constant(None, **at), **at)


def _place(line: int) -> dict[str, Any]:
    return {"lineno": line, "end_lineno": line, "col_offset": 0, "end_col_offset": 0}
