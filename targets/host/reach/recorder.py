"""Keeps the probes that the judged calls meet, and puts probes round compiled functions."""

from __future__ import annotations

import contextlib
import functools
import sys
import tempfile
from collections.abc import Sequence
from types import CodeType
from typing import Any

from qfuzz.targets.host.reach.probes import Finder, hits
from qfuzz.targets.host.reach.public import Native, natives
from qfuzz.targets.host.reach.retiring import Retirer


class Recorder:
    """Make it before the compiler is imported. With no packages it records nothing."""

    def __init__(self, packages: Sequence[str] = (), areas: Sequence[str] = (), cache: str = "") -> None:
        self._packages, self._areas = packages, areas
        self._seen: set[str] = set()
        self._pending: set[str] = set()
        self._constructors: dict[str, str] | None = None
        self._natives: list[tuple[Native, dict[str, int]]] = []
        self._listed_with = 0  # modules
        self._wrapped: dict[str, tuple[Native, dict[str, int]]] = {}  # methods, by each of their probes
        self.is_on = False
        if packages:
            Finder(packages, cache).install()
            self._retirer = Retirer()
            self._notes = tempfile.TemporaryFile("w+", encoding="utf-8")  # noqa: SIM115 - shared with every child

    def switch(self, is_on: bool, names: dict[str, Any]) -> None:
        """`names` are those that rendered source sees. A process that only triages never gets the wrappers."""
        self.is_on = is_on and bool(self._packages)
        if self.is_on and self._constructors is None:
            self._wrap_natives(names)

    def start(self) -> None:
        """What has run since the last judged call was qfuzz's own doing."""
        hits.clear()

    def stop(self) -> None:
        if self.is_on and not self._seen.issuperset(hits):
            self._pending.update(hits.keys() - self._seen)

    def note_constructors(self, code: CodeType) -> None:
        """A compiled class cannot be wrapped, so it counts as built when the source that ran names it."""
        if self.is_on and self._constructors:
            hits.update((self._constructors[name], None) for name in code.co_names if name in self._constructors)

    def discard(self) -> None:
        self._pending.clear()

    def take_news(self) -> list[str]:
        news, self._pending = self._pending, set()
        self._seen |= news
        return sorted(news)

    def retire(self, reported: list[str]) -> None:
        """In a child, between requests."""
        self._retirer.retire(reported)
        for native, probes in (self._wrapped.pop(probe) for probe in reported if probe in self._wrapped):
            if self._seen.issuperset(probes):
                setattr(native.owner, native.name.rpartition(".")[2], native.value)
        self._notes.write("".join(f"{probe}\n" for probe in reported))
        self._notes.flush()

    def catch_up(self) -> None:
        """In the parent, so that the next child starts without the probes that earlier ones have reported."""
        if self._packages:
            self._notes.seek(0)
            self._seen.update(reported := self._notes.read().split("\n")[:-1])
            self._retirer.retire(reported)
            self._notes.seek(0)
            self._notes.truncate()
            if self._listed_with != len(sys.modules):
                self._natives = [(native, _probes_of(native)) for native in natives(self._packages, self._areas)]
                self._listed_with = len(sys.modules)

    def _wrap_natives(self, names: dict[str, Any]) -> None:
        self._constructors, wrappers = {}, {}
        for native, probes in self._natives:
            if self._seen.issuperset(probes):
                continue
            owner, _, member = native.name.rpartition(".")
            if member == "__init__":
                self._constructors[owner] = f"{native.module}:{native.name}:0"
            elif not owner:
                wrappers[id(native.value)] = _wrapped(native, probes)
            else:
                is_static = isinstance(native.value, staticmethod) or type(native.value).__name__ == "nb_func"
                counting = _wrapped(native, probes)
                with contextlib.suppress(TypeError):  # an immutable class, whose methods stay unmet
                    setattr(native.owner, member, staticmethod(counting) if is_static else counting)
                    self._wrapped.update(dict.fromkeys(probes, (native, probes)))
        homes = (*self._areas, "qfuzz.targets")
        for space in [names, *(vars(module) for name, module in sys.modules.copy().items() if name.startswith(homes))]:
            space.update({name: wrappers[id(value)] for name, value in space.items() if id(value) in wrappers})


def _probes_of(native: Native) -> dict[str, int]:
    """That of the call, and then that of each optional argument, with its place."""
    return {f"{native.module}:{native.name}:{name}": place for name, place in {"0": 0, **native.optional}.items()}


def _wrapped(native: Native, probes: dict[str, int]) -> Any:
    function, (called, *others) = getattr(native.value, "__func__", native.value), probes
    optional = [(probe.rpartition(":")[2], probes[probe], probe) for probe in others]

    @functools.wraps(function)
    def counting(*args: Any, **options: Any) -> Any:
        hits[called] = None
        for name, place, probe in optional:
            if place < len(args) or name in options:
                hits[probe] = None
        return function(*args, **options)

    return counting
