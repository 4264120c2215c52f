"""A compiler's public names: those that its public packages export, with the public methods of such classes."""

from __future__ import annotations

import inspect
import re
import sys
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from qfuzz.targets.host.reach.probes import is_counted
from qfuzz.targets.host.reach.statements import DRAWING, is_public

_OPTIONAL = re.compile(r"(\w+): [^=]*= ")


class Native(NamedTuple):
    """A compiled function, or the constructor of a compiled class, which is its `owner`'s attribute."""

    module: str
    name: str
    owner: Any
    value: Any

    @property
    def optional(self) -> dict[str, int]:
        """The place of each optional argument, as the signature that begins the docstring gives it."""
        signature = (self.value.__doc__ or "").partition("\n")[0].partition("(")[2]
        parts = re.split(r", (?=\w+: |\*)", signature)
        return {found[1]: place for place, part in enumerate(parts) if (found := _OPTIONAL.match(part))}


def exports(packages: Sequence[str]) -> Iterator[tuple[Any, str, Any]]:
    """Of the packages imported so far, the innermost first: each with an exported name and its value."""
    for package, module in sorted(sys.modules.copy().items(), key=lambda item: (-item[0].count("."), item[0])):
        if is_counted(package, packages) and is_public(package) and "__path__" in vars(module):
            for name, value in list(vars(module).items()):
                if is_public(name) and callable(value):
                    yield module, name, value


def natives(packages: Sequence[str], areas: Sequence[str]) -> Iterator[Native]:
    """Those that these areas export. Each is listed once, under the package that exports it."""
    seen, roots = set(), {package.partition(".")[0] for package in packages}
    for module, name, value in exports(areas):
        if id(value) in seen or str(getattr(value, "__module__", "")).partition(".")[0] not in roots:
            continue
        seen.add(id(value))
        if _is_compiled(value) and not DRAWING.search(name):
            yield Native(module.__name__, name, module, value)
        for member, inner in list(vars(value).items()) if inspect.isclass(value) else ():
            if is_public(member) and _is_compiled(inner) and not DRAWING.search(member):
                yield Native(module.__name__, f"{name}.{member}", value, inner)


def _is_compiled(value: Any) -> bool:
    kinds = ("nb_func", "nb_method", "builtin_function_or_method", "method_descriptor", "instancemethod")
    return type(value.__func__ if isinstance(value, staticmethod) else value).__name__ in kinds
