"""Every function of a compiler that counts towards reach."""

from __future__ import annotations

import ast
import contextlib
import importlib
import inspect
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from qfuzz.targets.host.reach.probes import is_counted
from qfuzz.targets.host.reach.public import exports, natives
from qfuzz.targets.host.reach.statements import Function, add_probes, is_public
from qfuzz.targets.host.tracing import places

_DEPRECATING = re.compile(r"deprecate(?!\w*(arg|param))")  # in a decorator's name
_SAYS_DEPRECATED = re.compile(r"\A\W*deprecated|^\.\. deprecated::", re.IGNORECASE | re.MULTILINE)
_PROPERTY = re.compile(r"property$|\.(setter|deleter)$")


def inventory(packages: Sequence[str], areas: Sequence[str]) -> list[dict[str, Any]]:
    """The fields of `reach.measure.Function` for each."""
    files = dict(_files(packages))
    for module, path in files.items():
        if path.stem == "__init__" and is_public(module):
            with contextlib.suppress(Exception):  # it needs an optional package
                importlib.import_module(module)
    exported = {
        (getattr(one, "__module__", ""), getattr(one, "__qualname__", ""))
        for _, _, value in exports(packages)
        for one in (value.__mro__ if inspect.isclass(value) else [value])
    }
    found = [row for module, path in files.items() for row in _functions_in(module, path, exported)]
    for native in natives(packages, areas):
        text = inspect.cleandoc(native.value.__doc__ or "")
        if not _SAYS_DEPRECATED.search(text.partition("\n\n")[2]) and not _SAYS_DEPRECATED.search(text):
            arguments = [] if native.name.endswith("__init__") else list(native.optional)
            row = {"module": native.module, "name": native.name, "arguments": arguments}
            found.append({**row, "runs": [(0, [])], "is_public": True, "doc": text})
    return found


def _files(packages: Sequence[str]) -> Iterator[tuple[str, Path]]:
    for package in packages:
        for root in map(Path, places(package)):
            for path in sorted(root.rglob("*.py")) if root.is_dir() else [root]:
                parts = path.with_suffix("").relative_to(root).parts if root.is_dir() else ()
                module = ".".join([package, *parts]).removesuffix(".__init__")
                if is_counted(module, packages) and path.suffix == ".py":
                    yield module, path


def _functions_in(module: str, path: Path, exported: set[tuple[str, str]]) -> Iterator[dict[str, Any]]:
    try:
        tree = ast.parse(path.read_bytes())
    except SyntaxError:  # a template, or code for another Python
        return
    classes = {node.name: node for node in tree.body if isinstance(node, ast.ClassDef)}
    functions = add_probes(tree, module)
    retired = {name for name, node in classes.items() if _is_deprecated(node)}
    retired |= {one.name.partition(".")[0] for one in functions if "__init__" in one.name and _is_deprecated(one.node)}
    for function in functions:
        top = re.split("[.#]", function.name)[0]
        public = (module, top) in exported and top not in retired and _is_offered(function)
        text = ast.get_docstring(function.node) or (top in classes and ast.get_docstring(classes[top])) or ""
        yield {
            "module": module,
            "name": function.name,
            "runs": list(function.runs.items()),
            "arguments": function.arguments if public else [],
            "is_public": public,
            "doc": text if public else "",
            "file": str(path),
        }


def _decorators(node: Any) -> list[str]:
    return [ast.unparse(getattr(one, "func", one)) for one in node.decorator_list]


def _is_deprecated(node: Any) -> bool:
    return any(map(_DEPRECATING.search, _decorators(node))) or bool(
        _SAYS_DEPRECATED.search(ast.get_docstring(node) or "")
    )


def _is_offered(function: Function) -> bool:
    is_property = any(map(_PROPERTY.search, _decorators(function.node)))
    return is_public(function.name.partition("#")[0]) and not is_property and not _is_deprecated(function.node)
