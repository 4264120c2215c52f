"""An SDK's adapter, with the user's modules loaded before the host forks, so that no case pays for their import.

The host's last argument is JSON: the SDK's adapter and target, the user's folder, and the names of the passes.
"""

from __future__ import annotations

import importlib
import json
import os
import sys
from typing import Any

from qfuzz.targets.own.hosted.survey import survey

sys.path.remove(sys.argv[-1])  # the host takes its further arguments for folders
_adapter, _target, _folder, _names = json.loads(sys.argv[-1])
_sdk = importlib.import_module(_adapter)
MODULES = (*_sdk.MODULES, "sys")

os.environ["QISKIT_IN_PARALLEL"] = "TRUE"  # the user's code may compile here, and a thread pool does not survive a fork
SURVEY = survey(_folder, _names, _target)
del os.environ["QISKIT_IN_PARALLEL"]


def __getattr__(name: str) -> Any:
    return getattr(_sdk, name)
