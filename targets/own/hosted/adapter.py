"""An SDK's adapter, with the user's modules loaded before a child serves, so that no case pays for their import.

The host's last argument is JSON: the SDK's adapter, the user's folder, and the names of the passes. Threads do not
survive a fork, so the host's parent calls none of the user's code, and imports it only if that starts no thread.
"""

from __future__ import annotations

import contextlib
import importlib
import json
import os
import sys
from typing import Any

from qfuzz.targets.own.hosted import survey  # noqa: F401 - the target calls it in a child

sys.path.remove(sys.argv[-1])  # the host takes its further arguments for folders
_adapter, _folder, _names = json.loads(sys.argv[-1])
_sdk = importlib.import_module(_adapter)
MODULES = (*_sdk.MODULES, "sys", "os", "pathlib")
_QUIET = 115  # an exit status that the user's module is unlikely to use


def _load() -> None:
    for name in _names:
        with contextlib.suppress(Exception, SystemExit):  # the survey says what went wrong
            importlib.import_module(name.partition(":")[0])


def _loads_without_threads() -> bool:
    """Tried in a process of its own. Only Linux lists the threads of native code."""
    if not os.path.isdir("/proc/self/task"):
        return False
    child = os.fork()
    if child == 0:
        try:
            _load()
            os._exit(_QUIET if len(os.listdir("/proc/self/task")) == 1 else 1)
        finally:
            os._exit(1)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == _QUIET


sys.path.insert(0, _folder)
os.environ["QFUZZ_FOLDER"] = _folder  # for a reproducer that starts a process of its own
if _loads_without_threads():
    _load()
else:
    os.register_at_fork(after_in_child=_load)


def __getattr__(name: str) -> Any:
    return getattr(_sdk, name)
