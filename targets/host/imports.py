"""Compilers import much only on first use. The parent repeats what a child imported, so that later ones start warm."""

from __future__ import annotations

import contextlib
import importlib
import sys
import tempfile


class LateImports:
    def __init__(self) -> None:
        self._notes = tempfile.TemporaryFile("w+")  # noqa: SIM115 - shared with every child
        self._seen = set(sys.modules)

    def note(self) -> None:
        """In a child, between requests."""
        if len(sys.modules) != len(self._seen):
            self._notes.writelines(f"{name}\n" for name in list(sys.modules) if name not in self._seen)
            self._notes.flush()
            self._seen = set(sys.modules)

    def repeat(self) -> None:
        """In the parent, between children."""
        self._notes.seek(0)
        for name in self._notes.read().split():
            with contextlib.suppress(Exception):  # a name may be a mere alias; a child that needs it imports it again
                importlib.import_module(name)
        self._notes.seek(0)
        self._notes.truncate()
        self._seen = set(sys.modules)
