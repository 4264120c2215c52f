"""Qiskit imports every installed plug-in to build any preset, and IBM's take seconds. A host puts that off."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from stevedore import ExtensionManager


class _OnFirstUse:
    """Stands for an entry point, and for the stage plug-in that it names."""

    def __init__(self, entry: Any) -> None:
        self.entry, self.name = entry, entry.name

    def load(self) -> Callable[[], _OnFirstUse]:
        return lambda: self

    def pass_manager(self, *arguments: Any, **keywords: Any) -> Any:
        return self.entry.load()().pass_manager(*arguments, **keywords)


def defer(group: str, package: str) -> None:
    cached: list[Any] = ExtensionManager.make_test_instance([], group).list_entry_points()
    cached[:] = [_OnFirstUse(entry) if entry.value.startswith(package) else entry for entry in cached]
