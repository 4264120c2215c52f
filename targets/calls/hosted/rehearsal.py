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
LIBRARIES = ("numpy", "math", "sympy")
MOST_VALUES = 50_000
_WORDS = re.compile(r"[\w -]*")
_EXPORTED = re.compile(r"(//.*\n|\n)*OPENQASM [\d.]+;")
_EFFECTS = re.compile(r"(os|subprocess|socket|shutil|ctypes|webbrowser|tempfile)\.(?!listdir|scandir|dlopen|dlsym)")
_rehearsing: list[_Rehearsal] = []


class Forbidden(BaseException):
    """No `Exception`, so that the SDK does not swallow it."""


class _Exported:
    """What an exporter wrote. SymPy runs text as Python, so the calls may only hand this back to the SDK, whole."""

    def __init__(self, text: str) -> None:
        self._text = text


def rehearse(source: str, modules: str, deliberate: tuple[str, ...]) -> bool:
    """Whether it calls only the SDK's `modules`, with fitting arguments, and has no error that is its own mistake."""
    rehearsal = _Rehearsal(modules)
    _forbid_effects()
    wrote_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    _rehearsing.append(rehearsal)
    try:
        rehearsal.run(ast.parse(source))
    except Forbidden:
        return False
    except BaseException as error:
        package, arguments = rehearsal.package, rehearsal.arguments
        if any(kind.__name__ in deliberate for kind in type(error).__mro__) or not site_of(error, package):
            return False
        if arguments is None or is_callers_doing(error, package, arguments):
            return False
    finally:
        _rehearsing.clear()
        sys.dont_write_bytecode = wrote_bytecode
    return not rehearsal.unseen and not rehearsal.had_effect


@functools.cache
def _forbid_effects() -> None:
    def audit(event: str, details: tuple[Any, ...]) -> None:
        writes = os.O_WRONLY | os.O_RDWR | os.O_CREAT
        if _rehearsing and (_EFFECTS.match(event) or (event == "open" and details[2] & writes)):
            _rehearsing[0].had_effect = True  # native code may turn the exception into a panic
            raise Forbidden(event)

    sys.addaudithook(audit)


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, (list, tuple, set, dict)):
        for item in value.items() if isinstance(value, dict) else value:
            yield from _leaves(item)
    else:
        yield value


class _Rehearsal(ast.NodeTransformer):
    """Vets the value of every expression. `arguments` are those of the call that is under way.

    `unseen` has the expressions that have not run, of which nothing is known.
    """

    def __init__(self, modules: str) -> None:
        self.modules, self.package = re.compile(modules), re.split(r"\W", modules)[0]
        self.arguments: list[Any] | None = None
        self.unseen: set[int] = set()
        self.had_effect, self._values = False, 0

    def run(self, tree: ast.Module) -> None:
        scope = {"_call": self.call, "_value": self.value, "_owner": self.owner}
        watched: Any = self.visit(tree)
        exec(compile(ast.fix_missing_locations(watched), "<calls>", "exec"), scope)

    def _vet(self, value: Any) -> None:
        self._values += 1
        is_text = isinstance(value, str) and not _WORDS.fullmatch(value)
        if is_text or inspect.ismodule(value) or self._values > MOST_VALUES:
            raise Forbidden
        if callable(value):
            owner = getattr(value, "__self__", None)
            module = getattr(value, "__module__", None) or type(value if owner is None else owner).__module__
            is_native_method = not inspect.ismodule(owner) and self.modules.match(type(owner).__module__)
            name = f"{module}.{getattr(value, '__name__', '')}"
            if not (is_native_method or self.modules.match(module) or _MATHEMATICS.fullmatch(name)):
                raise Forbidden

    def value(self, place: int, value: Any) -> Any:
        self.unseen.discard(place)
        if isinstance(value, str) and _EXPORTED.match(value):
            return _Exported(value)
        for leaf in _leaves(value):
            self._vet(leaf)
        return value

    def owner(self, place: int, value: Any, is_changed: bool) -> Any:
        """Of an attribute. A module may only be asked for its members, and nothing may patch the SDK."""
        if is_changed and (callable(value) or inspect.ismodule(value)):
            raise Forbidden
        if inspect.ismodule(value) and value.__name__.partition(".")[0] in (self.package, *LIBRARIES):
            self.unseen.discard(place)
            return value
        return self.value(place, value)

    def call(self, place: int, function: Any, /, *args: Any, **keywords: Any) -> Any:
        self.unseen.discard(place)
        if self.modules.match(getattr(function, "__module__", None) or ""):
            args = tuple(value._text if isinstance(value, _Exported) else value for value in args)
        arguments = list(_leaves([args, list(keywords.values())]))
        if misfits(function, args, keywords) or any(isinstance(value, _Exported) for value in arguments):
            raise Forbidden
        self.arguments = arguments
        result = function(*args, **keywords)
        self.arguments = None
        return result

    def visit(self, node: ast.AST) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node, ast.Attribute) and isinstance(owner := node.value, ast.Call):
            node.value = _calling("_owner", *owner.args, ast.Constant(isinstance(node.ctx, ast.Store)))
        is_stored = isinstance(getattr(node, "ctx", None), ast.Store)
        if not isinstance(node, ast.expr) or isinstance(node, (ast.Starred, ast.Slice)) or is_stored:
            return node
        self.unseen.add(place := len(self.unseen))
        if isinstance(node, ast.Call):
            node = ast.Call(ast.Name("_call", ast.Load()), [ast.Constant(place), node.func, *node.args], node.keywords)
        return _calling("_value", ast.Constant(place), node)


def _calling(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])
