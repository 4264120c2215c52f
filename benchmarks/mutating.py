"""Small changes to a compiler's functions, made by machine. A host plants one in its memory, and no file changes."""

from __future__ import annotations

import ast
import functools
import gc
import importlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from qfuzz.targets.host.reach.probes import hits
from qfuzz.targets.host.reach.recorder import Recorder
from qfuzz.targets.host.reach.statements import add_probes

_PAIRS = (
    *((ast.Eq, ast.NotEq), (ast.Lt, ast.LtE), (ast.Gt, ast.GtE), (ast.Is, ast.IsNot), (ast.In, ast.NotIn)),
    *((ast.Add, ast.Sub), (ast.Mult, ast.Div), (ast.FloorDiv, ast.Mod), (ast.And, ast.Or), (ast.Break, ast.Continue)),
)
_OPPOSITE: dict[type, type] = {**dict(_PAIRS), **{second: first for first, second in _PAIRS}}
_CHATTER = ("warn", "logg")  # in the names of calls that only tell the user something


class Mutant(NamedTuple):
    """`place` is the changed node's number in `ast.walk`, and `probe` shows that its statement ran."""

    module: str
    file: str
    line: int
    place: int
    probe: str
    change: str

    @property
    def name(self) -> str:
        return f"{self.module}:{self.line}.{self.place}"


def _changed(node: Any) -> Any:
    """What takes the node's place, if it can be mutated."""
    match node:
        case ast.Compare(left, [op], right) if type(op) in _OPPOSITE:
            return ast.Compare(left, [_OPPOSITE[type(op)]()], right)
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op) if type(op) in _OPPOSITE:
            return type(node)(**{**dict(ast.iter_fields(node)), "op": _OPPOSITE[type(op)]()})
        case ast.UnaryOp(ast.Not() | ast.USub(), operand):
            return operand
        case ast.Constant(bool(value)):
            return ast.Constant(not value)
        case ast.Constant(int(value) | float(value)):
            return ast.Constant(value + 1)
        case ast.If(ast.Name() | ast.Attribute() | ast.Call() as test, body, orelse):
            return ast.If(ast.UnaryOp(ast.Not(), test), body, orelse)
        case ast.Break() | ast.Continue():
            return _OPPOSITE[type(node)]()
        case ast.Expr(ast.Call()):
            return ast.Pass()
    return None


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Without inner statements and annotations."""
    yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.stmt) and child is not getattr(node, "annotation", None):
            yield from _own_nodes(child)


def mutants_in(module: str, file: Path) -> Iterator[Mutant]:
    """Of the statements that count towards reach."""
    functions, tree = add_probes(ast.parse(file.read_bytes()), module), ast.parse(file.read_bytes())
    probes = {line: f"{module}:{f.name}:{mark}" for f in functions for mark, lines in f.runs.items() for line in lines}
    places = {node: place for place, node in enumerate(ast.walk(tree))}
    for statement in places:
        if not isinstance(statement, ast.stmt) or isinstance(statement, ast.Assert | ast.FunctionDef | ast.ClassDef):
            continue
        is_chatter = isinstance(statement, ast.Expr) and any(word in ast.unparse(statement)[:20] for word in _CHATTER)
        for node in _own_nodes(statement) if statement.lineno in probes and not is_chatter else ():
            if (new := _changed(node)) is not None:
                change = " -> ".join(ast.unparse(one).partition("\n")[0][:60] for one in (node, new))
                yield Mutant(module, str(file), node.lineno, places[node], probes[statement.lineno], change)  # type: ignore[attr-defined]


class _Replacing(ast.NodeTransformer):
    def __init__(self, old: ast.AST) -> None:
        self._old = old

    def visit(self, node: ast.AST) -> Any:
        return ast.copy_location(_changed(node), node) if node is self._old else self.generic_visit(node)


def _codes(code: CodeType) -> Iterator[CodeType]:
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from (inner, *_codes(inner))


@functools.cache
def plant(module: str, file: str, place: int) -> None:
    """In a host's child, for as long as it lives. Each function of the file gets its code from the changed tree."""
    importlib.import_module(module)
    tree = ast.parse(Path(file).read_bytes())
    tree = ast.fix_missing_locations(_Replacing(list(ast.walk(tree))[place]).visit(tree))
    compiled = compile(tree, file, "exec", dont_inherit=True)
    codes = {(code.co_qualname, code.co_firstlineno, code.co_freevars): code for code in _codes(compiled)}
    gc.unfreeze()
    for function in gc.get_objects():
        if type(function) is FunctionType and (old := function.__code__).co_filename == file:
            function.__code__ = codes.get((old.co_qualname, old.co_firstlineno, old.co_freevars), old)
    gc.freeze()


@functools.cache
def watch(probes: str) -> None:
    """In a host's child: from now on it reports these probes, and only these, for every task that meets them."""
    watched = set(Path(probes).read_text(encoding="utf-8").split())
    Recorder.retire = lambda self, reported: None  # type: ignore[method-assign]
    Recorder.stop = lambda self: self._pending.update(watched.intersection(hits))  # type: ignore[method-assign]


def passes_own_tests(file: str) -> bool:
    """In a host's child: runs a test file that came with the compiler."""
    import pytest

    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"], sys.dont_write_bytecode = "1", True
    return pytest.main([file, "-x", "-c", os.devnull, "--noconftest", "--assert=plain", "-p", "no:cacheprovider"]) == 0
