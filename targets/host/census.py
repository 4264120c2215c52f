"""Finds a release's passes by walking its modules, and writes their signatures down as text."""

from __future__ import annotations

import ast
import enum
import importlib
import inspect
import pkgutil
import re
import sys
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any, NamedTuple

_NOT_PUBLIC = re.compile(r"\._|_test(_utils)?$|\.test_|\.(tests?|conftest)$")


class Member(NamedTuple):
    module: str  # the shallowest public one that has it
    value: Any


def public_modules(name: str) -> Iterator[ModuleType]:
    try:
        module = importlib.import_module(name)
    except ImportError:  # it needs an optional package, or this release lacks it
        return
    yield module
    for inner in pkgutil.iter_modules(getattr(module, "__path__", ()), name + "."):
        if not _NOT_PUBLIC.search(inner.name):
            yield from public_modules(inner.name)


def walk(is_pass: Callable[[Any], bool], *packages: str) -> dict[str, Member]:
    """The passes among the public names of these packages and of every public module below them."""
    found: dict[str, Member] = {}
    modules = [module for package in packages for module in public_modules(package)]
    for module in sorted(modules, key=lambda module: module.__name__.count(".")):
        for name, value in list(vars(module).items()):
            if not name.startswith("_") and name not in found and is_pass(value):
                found[name] = Member(module.__name__, value)
    return found


def signature_of(value: Any) -> str:
    """Such as `(depth: int = 2, *, fast: bool = False)`, of a function or a class's constructor; empty if unknown.

    A default that is no literal reads `...`, and an enumeration reads as the `Literal` of its members.
    """
    function = value.__init__ if inspect.isclass(value) else value
    if function is object.__init__:
        return "()"
    # Native code gives its signature as the first line of its documentation.
    if not inspect.isfunction(function) and (line := re.match(r"\w+(\(.*\)) -> ", function.__doc__ or "")):
        return re.sub(r"^\(self\b[^,)]*(, )?", "(", re.sub(r"<([\w.]+): \d+>", r"\1", line[1]))
    try:
        parameters = list(inspect.signature(function).parameters.values())[inspect.isclass(value) :]
    except (TypeError, ValueError):
        return ""
    scope = getattr(sys.modules.get(getattr(function, "__module__", "")), "__dict__", {})
    texts = [_written(one, scope) for one in parameters if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)]
    return f"({', '.join(['*', *texts])})" if texts else "()"


def _written(parameter: inspect.Parameter, scope: dict[str, Any]) -> str:
    annotation, default = parameter.annotation, parameter.default
    text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    text = "..." if annotation is parameter.empty or not _parses(text) else text
    for kind in (type(default), *(scope.get(name) for name in re.findall(r"\w+", text))):
        if isinstance(kind, enum.EnumMeta):
            text = f"Literal[{', '.join(f'{kind.__name__}.{member}' for member in kind.__members__)}]"
    if default is parameter.empty:
        return f"{parameter.name}: {text}"
    is_literal = default is None or type(default) in (bool, int, float, str)
    return f"{parameter.name}: {text} = {repr(default) if is_literal else '...'}"


def _parses(text: str) -> bool:
    try:
        ast.parse(text, mode="eval")
    except SyntaxError:
        return False
    return True
