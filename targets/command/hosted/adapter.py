"""A command's circuits are text, which qfuzz's own reader judges, so its host loads no SDK."""

from __future__ import annotations

import json
import os
import sys
from typing import Any

from qfuzz.targets.command.hosted import running as toolkit

__all__ = ["MODULES", "PACKAGES", "copy", "passes", "running_pass", "toolkit"]

MODULES = ()
PACKAGES = ()

if sys.argv[-1].startswith('{"QFUZZ_FOLDER"'):
    os.environ.update(json.loads(sys.argv[-1]))


def passes() -> list[str]:
    return []


def copy(circuit: str) -> str:
    return circuit


def draw(circuit: str) -> str:
    return circuit


def running_pass(frame: Any) -> None:
    return None
