"""Watching the process of one script, and stopping it at a limit."""

from __future__ import annotations

import contextlib
import os
import select
import signal
import time
from typing import Any

MEMORY_BYTES = 3 << 30
SCRATCH_BYTES = 64 << 20
SCRATCH_ENTRIES = 500
OUTPUT_BYTES = 4 << 20
REPORT_BYTES = 32 << 20
THREADS = 64
_POLL_SECONDS = 0.01


def supervise(child: int, reports: int, output: int, seconds: float, scratch: str | None) -> dict[str, Any]:
    """Without a scratch folder the script is the user's own, and only time and the reports' size are limited."""
    received, printed, open_pipes = bytearray(), 0, [reports, output]
    deadline, stopped, owner = time.monotonic() + seconds, None, os.getppid()
    while True:
        ended, status, usage = os.wait4(child, os.WNOHANG)
        while ready := select.select(open_pipes, [], [], 0)[0]:
            for pipe in ready:
                chunk = os.read(pipe, 1 << 20)
                if not chunk:
                    open_pipes.remove(pipe)
                elif pipe == reports:
                    received += chunk
                else:
                    printed += len(chunk)
            if not ended or len(received) > REPORT_BYTES or time.monotonic() > deadline:
                break
        if ended:
            break
        if time.monotonic() > deadline or os.getppid() != owner:
            stopped = f"ran past the limit of {seconds:g} seconds"
        elif len(received) > REPORT_BYTES:
            stopped = f"left circuits past the limit of {REPORT_BYTES >> 20} MB"
        elif scratch is not None:
            stopped = _excess(child, printed, len(received), scratch)
        if stopped:
            os.kill(child, signal.SIGKILL)
            _, status, usage = os.wait4(child, 0)
            break
        select.select(open_pipes, [], [], _POLL_SECONDS if open_pipes else 0.001)
    return {
        "reports": received[:REPORT_BYTES].decode("ascii", "ignore"),
        "stopped": stopped,
        "status": os.waitstatus_to_exitcode(status),
        "cpu_seconds": usage.ru_utime + usage.ru_stime,
    }


def _excess(child: int, printed: int, reported: int, scratch: str) -> str | None:
    if printed > OUTPUT_BYTES:
        return f"printed past the limit of {OUTPUT_BYTES >> 20} MB"
    if _counter(child, "status", "Threads:") > THREADS:
        return f"went past the limit of {THREADS} threads"
    entries, size, folders = 0, 0, [scratch]
    while folders and entries <= SCRATCH_ENTRIES:
        try:
            with os.scandir(folders.pop()) as listing:
                for entry in listing:
                    entries += 1
                    size += entry.stat(follow_symlinks=False).st_size
                    folders += [entry.path] if entry.is_dir(follow_symlinks=False) else []
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return "made a folder that cannot be listed"
    if entries > SCRATCH_ENTRIES:
        return f"went past the limit of {SCRATCH_ENTRIES} files"
    written = _counter(child, "io", "wchar:") - printed - reported  # covers files that are deleted but still open
    return f"wrote past the limit of {SCRATCH_BYTES >> 20} MB" if max(size, written) > SCRATCH_BYTES else None


def _counter(child: int, table: str, key: str) -> int:
    with contextlib.suppress(OSError), open(f"/proc/{child}/{table}", errors="replace") as lines:
        for line in lines:
            if line.startswith(key):
                return int(line.split()[1])
    return 0
