"""Runs a function in a child process that the kernel ends at a limit of CPU time. Needs only the standard library."""

from __future__ import annotations

import gc
import os
import signal
import time
from collections.abc import Callable


def run_limited(prepare: Callable[[], Callable[[], str]], seconds: float) -> tuple[str, float]:
    """The verdict of the check that `prepare` returns, and its CPU time over all threads. Preparing is not counted."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            check = prepare()
            gc.freeze()
            signal.setitimer(signal.ITIMER_PROF, seconds)
            start = time.process_time()
            verdict = check()
            os.write(writing, f"{verdict} {time.process_time() - start}".encode())
        except Exception as error:
            os.write(writing, f"error:{type(error).__name__} 0".encode())
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        answer = pipe.read().split()
    _, status = os.waitpid(child, 0)
    if answer:
        return answer[0], float(answer[1])
    return "timeout" if os.WTERMSIG(status) == signal.SIGPROF else "crash", seconds
