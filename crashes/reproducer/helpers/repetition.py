"""Copied into the reproducer of a fault that comes and goes."""

from __future__ import annotations

import contextlib
import io
import sys
import time
from collections.abc import Callable


def until_it_shows(attempt: Callable[[], None], tries: int = 200, seconds: float = 10) -> None:
    """The fault comes and goes, so it gets many tries. The last one's output is shown."""
    give_up = time.monotonic() + seconds
    for count in range(1, tries + 1):
        printed, status = io.StringIO(), None
        try:
            with contextlib.redirect_stdout(printed):
                attempt()
        except SystemExit as stop:
            status = stop.code
        if status or count == tries or time.monotonic() > give_up:
            print(f"{printed.getvalue()}tries: {count}")
            sys.exit(status)
