"""Times a call on ever larger inputs. Reproducers carry a copy of `time_doubling`."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from typing import Any


def time_doubling(grown: Callable[[int], Any], call: Callable[[Any], Any], largest: int) -> tuple[int, float, float]:
    """The first size at which the call is slow, its CPU seconds, and the factor by which they grew from half the size.

    The factor leaves out the call's fixed cost, and is 0 if the call stays fast or plainly scales well.
    """

    def seconds(size: int, tries: int = 1) -> float:
        best = math.inf
        for _ in range(tries):  # other work on the machine can only add time
            given, _, start = grown(size), time.thread_time(), time.process_time()  # the first clock updates the second
            call(given)
            time.thread_time()
            best = min(best, time.process_time() - start)
        return max(best, 1e-5)

    size, step = 1, 1
    spent = fixed = seconds(1, tries=2)
    while spent < max(0.25, min(20 * fixed, 0.5)):
        if size == largest:
            return size, spent, 0.0
        before, earlier, size = size, spent, min(size + step, largest)
        spent = seconds(size)
        rise = math.log(spent / earlier)
        if spent > max(0.02, 4 * fixed) and rise < 1.5 * math.log(size / before):
            return size, spent, 0.0
        # Even if the growth is exponential, the next size takes only about three times as long.
        step = max(1, int(min(0.8 * size + 0.5, (size - before) / max(rise, 0.01))))
    spent = min(spent, seconds(size))
    return size, spent, (spent - fixed) / max(seconds((size + 1) // 2, tries=2) - fixed, fixed / 2)
