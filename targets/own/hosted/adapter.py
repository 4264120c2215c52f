"""An SDK's adapter, with the user's modules loaded before a child serves, so that no case pays for their import.

The host's last argument is JSON: the SDK's adapter, the user's folder, and the names of the passes. Threads do not
survive a fork, so the host's parent runs none of the user's code, not even by importing it. It imports the libraries
that the code needs, if that starts no thread.
"""

from __future__ import annotations

import contextlib
import importlib
import json
import os
import sys
import tempfile
from collections.abc import Callable
from typing import Any

from qfuzz.targets.own.hosted import survey

sys.path.remove(sys.argv[-1])  # the host takes its further arguments for folders
_adapter, _folder, _names = json.loads(sys.argv[-1])
_sdk = importlib.import_module(_adapter)
MODULES = (*_sdk.MODULES, "sys", "os", "pathlib", "qfuzz.targets.own.hosted.placement")


def _load() -> None:
    for name in _names:
        with contextlib.suppress(Exception, SystemExit):  # the survey says what went wrong
            importlib.import_module(name.partition(":")[0])


def _in_a_child(work: Callable[[], list[str]]) -> tuple[list[str], bool]:
    """What it returns, and whether it started no thread. Only Linux lists the threads of native code."""
    with tempfile.TemporaryFile("w+") as answer:
        if (child := os.fork()) == 0:
            try:
                print(json.dumps([work(), len(os.listdir("/proc/self/task")) == 1]), file=answer, flush=True)
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        answer.seek(0)
        names, is_alone = json.loads(answer.read() or "[[], false]")
    return names, is_alone


def _libraries() -> list[str]:
    """Those that the user's modules import."""
    before = set(sys.modules)
    _load()
    own = {module for name in _names for module in survey.own_files(name, _folder, ())}
    return [name for name in sys.modules if name not in before and name not in own]


def _import(libraries: list[str]) -> list[str]:
    for name in libraries:
        with contextlib.suppress(Exception, SystemExit):  # a name may be a mere alias
            importlib.import_module(name)
    return libraries


sys.path.insert(0, _folder)
os.environ["QFUZZ_FOLDER"] = _folder  # for a reproducer that starts a process of its own
_shared, _is_alone = _in_a_child(_libraries)
if _is_alone or (_shared and _in_a_child(lambda: _import(_shared))[1]):
    _import(_shared)
os.register_at_fork(after_in_child=_load)


def __getattr__(name: str) -> Any:
    return getattr(_sdk, name)
