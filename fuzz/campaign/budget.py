"""How much of a run's time is left, by the wall clock and in CPU time."""

from __future__ import annotations

import time
from math import inf

WIND_DOWN = 2.0  # seconds kept back for stopping, saving and writing reports
CLOSING_SHARE = 0.15  # of the run: kept for settling the last failures
SHORTEST_CLOSING, LONGEST_CLOSING = 2.5, 20.0  # one triage must fit, unless that takes over a third of the run


class Budget:
    def __init__(self, seconds: float | None, cpu_seconds: float | None, started: float) -> None:
        self.started, self.is_limited = started, seconds is not None or cpu_seconds is not None
        self._deadline = started + (inf if seconds is None else max(seconds / 2, seconds - WIND_DOWN))
        self._cpu_limit = inf if cpu_seconds is None else cpu_seconds
        self.cpu_spent, self.is_stopped = 0.0, False
        self.running_seconds = 0.0  # on the wall clock, of the jobs that have not ended
        self.workers = 1
        self._jobs_wall = self._jobs_cpu = 1.0

    @property
    def wall_left(self) -> float:
        return self._deadline - time.monotonic()

    @property
    def cpu_left(self) -> float:
        return self._cpu_limit - self.cpu_spent

    @property
    def is_spent(self) -> bool:
        return self.is_stopped or min(self.wall_left, self.cpu_left) <= 0

    @property
    def left(self) -> float:
        """The CPU seconds that each worker can still expect, which on a loaded machine are fewer than the clock's."""
        cpu_left = self.cpu_left - self.running_seconds / self._slowness
        return min(self.wall_left / self._slowness, cpu_left / self.workers)

    @property
    def length(self) -> float:
        """Likewise, for the whole run."""
        return min((self._deadline - self.started) / self._slowness, self._cpu_limit / self.workers)

    @property
    def until_closing(self) -> float:
        """What is left before the last part of the run, in which no programs are generated."""
        return self.left - min(LONGEST_CLOSING, max(CLOSING_SHARE * self.length, SHORTEST_CLOSING), self.length / 3)

    @property
    def is_closing(self) -> bool:
        return self.until_closing <= 0

    @property
    def _slowness(self) -> float:
        return max(1.0, self._jobs_wall / self._jobs_cpu)

    def note_job(self, wall_seconds: float, cpu_seconds: float) -> None:
        """Recent jobs count most, since the machine's load changes."""
        self._jobs_wall = 0.9 * self._jobs_wall + wall_seconds
        self._jobs_cpu = 0.9 * self._jobs_cpu + cpu_seconds
