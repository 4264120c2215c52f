"""Runs stored calls once under watch, to learn whether they may be run as they stand."""

from __future__ import annotations

import ast
import functools
import inspect
import os
import re
import sys
from collections.abc import Iterator
from typing import Any

from qfuzz.targets.calls.hosted.blame import is_callers_doing, misfits, site_of

_MATHEMATICS = re.compile(
    r"(math|cmath)\.\w+|sympy\.[\w.]*\.(Symbol|symbols|sin|cos|exp|sqrt)"
    r"|numpy[\w.]*\.(array|eye|identity|diag|zeros|ones|kron|linspace|arange|sqrt|exp|sin|cos)"
    r"|builtins\.(range|len|list|tuple|int|float|complex|abs|sum|sorted|reversed|zip|append|extend|items|keys|values)"
)
_HARMLESS_TEXT = re.compile(r"[\w -]*\Z|(//.*\n|\n)*OPENQASM ")  # a word, or what an exporter wrote
_EFFECTS = re.compile(r"(os|subprocess|socket|shutil|ctypes|webbrowser|tempfile)\.(?!listdir|scandir|dlopen|dlsym)")
_rehearsing: list[bool] = []


class Forbidden(BaseException):
    """No `Exception`, so that the SDK does not swallow it."""


def rehearse(source: str, modules: str, deliberate: tuple[str, ...]) -> bool:
    """Whether it calls only the SDK's `modules`, with fitting arguments, and has no error that is its own mistake."""
    tree, rehearsal = ast.parse(source), _Rehearsal(modules)
    _forbid_effects()
    wrote_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    _rehearsing.append(True)
    try:
        rehearsal.run(tree)
    except Forbidden:
        return False
    except BaseException as error:
        if any(kind.__name__ in deliberate for kind in type(error).__mro__):
            return False
        package, arguments = rehearsal.package, rehearsal.arguments
        return (
            bool(site_of(error, package)) and arguments is not None and not is_callers_doing(error, package, arguments)
        )
    finally:
        _rehearsing.clear()
        sys.dont_write_bytecode = wrote_bytecode
    return True


@functools.cache
def _forbid_effects() -> None:
    def audit(event: str, details: tuple[Any, ...]) -> None:
        if _rehearsing and (_EFFECTS.match(event) or (event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR))):
            raise Forbidden(event)

    sys.addaudithook(audit)


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, (list, tuple, set, dict)):
        for item in value.items() if isinstance(value, dict) else value:
            yield from _leaves(item)
    else:
        yield value


class _Rehearsal(ast.NodeTransformer):
    """`arguments` are those of the call that is under way."""

    def __init__(self, modules: str) -> None:
        self.modules, self.package = re.compile(modules), re.split(r"\W", modules)[0]
        self.arguments: list[Any] | None = None
        self.scope: dict[str, Any] = {"_call": self.call}

    def run(self, tree: ast.Module) -> None:
        """All that comes from a module is vetted first, since an error leaves later statements unseen."""
        for node in ast.walk(tree):
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                names = [node.module] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
                if not {str(name).partition(".")[0] for name in names} <= {self.package, "numpy", "math", "sympy"}:
                    raise Forbidden
                exec(compile(ast.Module([node], []), "<calls>", "exec"), self.scope)
        self._vet_imported(tree)
        exec(compile(ast.fix_missing_locations(self.visit(tree)), "<calls>", "exec"), self.scope)

    def _vet_imported(self, node: ast.AST) -> None:
        """A module may only be asked for its members."""
        if isinstance(node, (ast.Name, ast.Attribute)) and (value := self._imported(node)) is not None:
            self._vet(value)
        else:
            for child in ast.iter_child_nodes(node):
                self._vet_imported(child)

    def _imported(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Attribute):
            owner = self._imported(node.value)
            if owner is not None and not isinstance(node.ctx, ast.Load):
                raise Forbidden  # it would patch the SDK
            return None if owner is None else getattr(owner, node.attr)
        return self.scope.get(node.id) if isinstance(node, ast.Name) else None

    def _vet(self, value: Any) -> None:
        if inspect.ismodule(value) or (isinstance(value, str) and not _HARMLESS_TEXT.match(value)):
            raise Forbidden
        if callable(value):
            owner = getattr(value, "__self__", None)
            module = getattr(value, "__module__", None) or type(value if owner is None else owner).__module__
            is_native_method = not inspect.ismodule(owner) and self.modules.match(type(owner).__module__)
            name = f"{module}.{getattr(value, '__name__', '')}"
            if not (is_native_method or self.modules.match(module) or _MATHEMATICS.fullmatch(name)):
                raise Forbidden

    def call(self, function: Any, /, *args: Any, **keywords: Any) -> Any:
        arguments = list(_leaves([args, list(keywords.values())]))
        for value in (function, *arguments):
            self._vet(value)
        if misfits(function, args, keywords):
            raise Forbidden
        self.arguments = arguments
        result = function(*args, **keywords)
        self.arguments = None
        return result

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        return ast.Call(ast.Name("_call", ast.Load()), [node.func, *node.args], node.keywords)
