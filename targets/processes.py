"""Starting and ending a process together with every process that it starts."""

from __future__ import annotations

import contextlib
import os
import resource
import signal
import subprocess
from collections.abc import Sequence
from typing import Any


def start(command: Sequence[str], **options: Any) -> subprocess.Popen[bytes]:
    """Takes the options of `Popen`. The process gets its own session, so Ctrl-C is left for qfuzz to handle."""
    return subprocess.Popen(command, start_new_session=True, **{"stdin": subprocess.DEVNULL, **options})


def end(process: subprocess.Popen[bytes], patience: float = 0) -> None:
    """Waits `patience` seconds for it to exit by itself, then kills its group and closes its pipes."""
    if patience:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(patience)
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    with contextlib.suppress(BrokenPipeError), process:
        pass


def run(command: Sequence[str], seconds: float, **options: Any) -> tuple[int, str]:
    """Its exit status, and its output and errors as one text. Raises `TimeoutExpired` after `seconds`."""
    process = start(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options)
    try:
        output, _ = process.communicate(timeout=seconds)
    finally:
        end(process)
    return process.returncode, output.decode(errors="replace")


def lower_limit(kind: int, most: int) -> None:
    """Lowers one of this process's soft resource limits, unless it is lower already."""
    soft, hard = resource.getrlimit(kind)
    resource.setrlimit(kind, (most if soft < 0 else min(most, soft), hard))
