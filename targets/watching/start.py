"""Installs each compiler's hooks once the script has imported that compiler, so that no other one is loaded.

The module that `Compiler.watching` names has a function `install()`. It wraps the SDK's entry points, so that each
call of a pass runs inside a `recording.Recording`.
"""

from __future__ import annotations

import functools
import importlib
import importlib.util
import json
import os
import sys
from collections.abc import Mapping
from typing import Any

VARIABLE = "QFUZZ_WATCH"


def environment(base: Mapping[str, str], folder: str, hooks: Mapping[str, str]) -> dict[str, str]:
    """For processes that are to record their calls in `folder`. `hooks` has a module for each SDK's package."""
    path = [os.path.join(os.path.dirname(__file__), "startup"), *filter(None, [base.get("PYTHONPATH")])]
    return {**base, VARIABLE: json.dumps([folder, hooks]), "PYTHONPATH": os.pathsep.join(path)}


@functools.cache
def settings() -> tuple[str, dict[str, str]]:
    """The folder and the hooks. They are read once, as the script may change its environment."""
    folder, hooks = json.loads(os.environ[VARIABLE])
    return folder, hooks


@functools.cache
def start() -> None:
    waiting = dict(settings()[1])
    for package in waiting.keys() & sys.modules.keys():
        importlib.import_module(waiting.pop(package)).install()
    sys.meta_path.insert(0, _AfterImport(waiting))


class _AfterImport:
    """A finder that leaves the finding to the others."""

    def __init__(self, waiting: dict[str, str]) -> None:
        self._waiting = waiting

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if (hooks := self._waiting.pop(name, None)) is None:
            return None
        try:
            spec: Any = importlib.util.find_spec(name)
        finally:
            self._waiting[name] = hooks  # to be found is not yet to be imported
        if spec is not None and spec.loader is not None:
            spec.loader = _Loader(spec.loader, self._waiting)
        return spec


class _Loader:
    def __init__(self, loader: Any, waiting: dict[str, str]) -> None:
        self._loader, self._waiting = loader, waiting

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        if hooks := self._waiting.pop(module.__name__, None):
            importlib.import_module(hooks).install()
