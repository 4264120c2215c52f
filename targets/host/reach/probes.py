"""Imports a compiler with probes in its functions. Its files stay as they are.

A tracer would slow every call severalfold, and so could see only a sample. A probe is one store in a dictionary.
"""

from __future__ import annotations

import ast
import builtins
import contextlib
import hashlib
import marshal
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any

from qfuzz.targets.host.reach import statements

VARIABLE = "QFUZZ_PROBES"  # asks a host for probes, with the JSON of the arguments of `Recorder`
hits: dict[str, None] = {}
_RULES = Path(statements.__file__).read_bytes() + sys.version.encode() + bytes([sys.flags.optimize])


def is_inside(module: str, areas: Sequence[str]) -> bool:
    return any(module == area or module.startswith(f"{area}.") for area in areas)


def is_counted(module: str, packages: Sequence[str]) -> bool:
    inner = module.partition(".")[2]
    return is_inside(module, packages) and not (statements.DRAWING.search(inner) or "display" in inner.split("."))


class Finder:
    """Leaves the finding to the others, so that editable installs and other hooks work as before."""

    def __init__(self, packages: Sequence[str], cache: str) -> None:
        self._packages, self._cache = packages, Path(cache)

    def install(self) -> None:
        vars(builtins).update({statements.HITS: hits})
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if not is_counted(name, self._packages):
            return None
        # A compiler may wrap every finder while it imports itself, this one too.
        later: Any = sys.meta_path[sys.meta_path.index(self) + 1 :] if self in sys.meta_path else [PathFinder]
        others = (finder for finder in later if hasattr(finder, "find_spec"))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec is not None and type(spec.loader) is SourceFileLoader:
            spec.loader = _Loader(name, str(spec.origin), self._cache)
        return spec


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, cache: Path) -> None:
        super().__init__(name, path)
        self._cache = cache

    def get_code(self, fullname: str) -> CodeType:
        source = self.get_data(self.path)
        cached = self._cache / hashlib.sha256(_RULES + fullname.encode() + source).hexdigest()[:32]
        with contextlib.suppress(OSError, EOFError, ValueError):
            return _moved(marshal.loads(cached.read_bytes()), self.path)
        with _off_the_clock():
            statements.add_probes(tree := ast.parse(source, self.path), fullname)
            code = compile(tree, self.path, "exec", dont_inherit=True)
        with contextlib.suppress(OSError):  # without a cache, each start pays for this again
            self._cache.mkdir(parents=True, exist_ok=True)
            (partial := cached.with_suffix(f".{os.getpid()}")).write_bytes(marshal.dumps(code))
            partial.replace(cached)
        return code


def _moved(code: CodeType, path: str) -> CodeType:
    """Environments that hold the same file share its entry in the cache."""
    if code.co_filename == path:
        return code
    constants = tuple(_moved(one, path) if isinstance(one, CodeType) else one for one in code.co_consts)
    return code.replace(co_filename=path, co_consts=constants)


@contextlib.contextmanager
def _off_the_clock() -> Iterator[None]:
    """A late import must not look like a hang."""
    left, _ = signal.setitimer(signal.ITIMER_PROF, 0)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, left)
