"""Times a task from outside, and tells one that is blocked from one that only waits for its turn on a busy machine."""

from __future__ import annotations

import contextlib
import os
import time
from dataclasses import dataclass
from pathlib import Path

LOOK_EVERY = 0.25
MOST_SKIPPED = 20  # looks in a row, since a task can switch its timer off
GRACE_SECONDS = 1.5  # longer than a command's own second to start, so that its runner ends it and clears up
_IDLE_SHARE = 0.2  # of a core; a loop that polls uses less


@dataclass(frozen=True)
class Activity:
    """Of some processes: the letters that Linux gives their threads' states, and their CPU seconds so far."""

    states: frozenset[str]
    cpu_seconds: float


def _status(folder: Path) -> list[str]:
    """The fields of `stat` from the state on, or none if the process has just ended."""
    try:
        return (folder / "stat").read_bytes().rpartition(b")")[2].decode().split()
    except OSError:
        return []


def _states_of(process: int) -> set[str]:
    with contextlib.suppress(OSError):
        return {fields[0] for thread in Path(f"/proc/{process}/task").iterdir() if (fields := _status(thread))}
    return set()


def activity_of(root: int) -> Activity:
    """Of a process and all that it has started. There are no states on a system without /proc."""
    processes = {int(folder.name): fields for folder in Path("/proc").glob("[0-9]*") if (fields := _status(folder))}
    family, states, ticks = [root] if root in processes else [], set(), 0
    for process in family:
        family += [child for child, fields in processes.items() if int(fields[1]) == process]
        ticks += sum(map(int, processes[process][11:15]))
        states |= _states_of(process)
    return Activity(frozenset(states), ticks / os.sysconf("SC_CLK_TCK"))


class Stopwatch:
    """Runs out after `patience` seconds, not counting those in which `process` or a child waits for a core.

    It also runs out once they have been blocked for a while, and that time and their CPU time are over `limit`.
    """

    def __init__(self, patience: float, process: int | None = None, limit: float = float("inf")) -> None:
        self._patience, self._process, self._limit = patience, process, limit
        self._looked_at = time.monotonic()
        self._last_cpu: float | None = None
        self._cpu = self._stalled = 0.0
        self._skipped = 0
        self.blocked = 0.0

    @property
    def is_blocked(self) -> bool:
        return self.blocked >= GRACE_SECONDS and self.blocked + self._cpu >= self._limit + GRACE_SECONDS

    def has_run_out(self, timed: int | None = None) -> bool:
        """While the process `timed` runs, its own CPU timer will do, which saves reading all of /proc."""
        now = time.monotonic()
        if (interval := now - self._looked_at) < LOOK_EVERY:
            return False
        if timed and "R" in _states_of(timed) and self._skipped < MOST_SKIPPED:
            self._looked_at, self._skipped = now, self._skipped + 1
            return False
        self._skipped = 0
        seen = Activity(frozenset(), 0.0) if self._process is None else activity_of(self._process)
        used = 0.0 if self._last_cpu is None else max(0.0, seen.cpu_seconds - self._last_cpu)
        self._looked_at, self._last_cpu = now, seen.cpu_seconds
        self._cpu += used
        interval = min(interval, 4 * LOOK_EVERY)  # one look says little about a long gap, as when all were suspended
        if "R" not in seen.states:
            self._stalled += interval
        if seen.states and seen.states <= {"S", "Z"} and used < _IDLE_SHARE * interval:
            self.blocked += interval
        return self.is_blocked or max(self._cpu, self._stalled) > self._patience
