"""Runs the user's script as Python would, with the compilers' hooks."""

from __future__ import annotations

import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence

from qfuzz.targets.registry import compiler_classes
from qfuzz.targets.watching.start import environment


def watching_environment(base: Mapping[str, str], folder: str) -> dict[str, str]:
    return environment(base, folder, {kind.packages[0]: kind.watching for kind in compiler_classes() if kind.watching})


def run_watched(arguments: Sequence[str], base: Mapping[str, str], folder: str, *, keep_stdout_free: bool) -> int:
    """`arguments` are Python's. Returns the exit status, which is negative for a signal."""
    stdout = sys.stderr if keep_stdout_free else None
    process = subprocess.Popen([sys.executable, *arguments], env=watching_environment(base, folder), stdout=stdout)
    # The terminal sends Ctrl-C to the script too. What it has run until then is still judged.
    handlers = {signal.SIGINT: lambda *_: None, signal.SIGTERM: lambda *_: process.terminate()}
    previous = {number: signal.signal(number, handler) for number, handler in handlers.items()}
    try:
        return process.wait()
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
