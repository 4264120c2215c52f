"""Hands jobs to a pool within the run's budget, and counts what they bring back."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from qfuzz.campaign.budget import Budget
from qfuzz.campaign.pools.local import Ended, Pool
from qfuzz.program.errors import UsageError
from qfuzz.store.database import Store
from qfuzz.store.tally import NO_TARGET, Tally
from qfuzz.targets.request import TargetRequest
from qfuzz.worker.jobs import Describe, Fuzz
from qfuzz.worker.messages import Job, JobResult, JobSettings, T

MOST_LOSSES_IN_A_ROW = 8


class EndedEarly(Exception):
    """The run's time is over, or it was stopped, before the work could begin."""


def trouble_of(result: JobResult[Any]) -> str:
    """Why a job gave no value."""
    return result.fatal or result.internal_errors[""].message.splitlines()[-1]


class Dispatcher:
    """`tally` has the counts of the whole campaign. This process's CPU time counts from `cpu_before` on."""

    def __init__(self, store: Store, pool: Pool, budget: Budget, settings: JobSettings, cpu_before: float) -> None:
        self.store, self.pool, self.budget, self.settings = store, pool, budget, settings
        self.tally, self.this_run, self._unsaved = Tally.load(store), Tally(), Tally()
        self.running: dict[int, tuple[Job[Any], float]] = {}  # by `id`, each with the time that it started
        self._own_cpu, self._losses = cpu_before, 0

    def submit(self, job: Job[Any]) -> None:
        self.running[id(job)] = job, time.monotonic()
        cpu_left = self.budget.until_closing if isinstance(job, Fuzz) and job.numbers else self.budget.cpu_left
        self.pool.submit(job, replace(self.settings, seconds_left=self.budget.wall_left, cpu_left=cpu_left))

    def collect(self) -> list[Ended]:
        """The caller counts each result's tally, when it takes that result in."""
        size, ended, now = self.pool.size, self.pool.collect(0.1), time.monotonic()
        some_left = self.pool.size < size  # a machine that leaves takes many jobs with it, and is no sign of a fault
        for job, result in ended:
            _, started = self.running.pop(id(job))
            self.budget.note_job(now - started, result.tally.cpu_seconds)
            self._losses = self._losses + (not some_left) if result.lost else 0
            if result.fatal is not None and not isinstance(job, Describe):
                raise UsageError(result.fatal)
            if self._losses >= MOST_LOSSES_IN_A_ROW + len(self.running):
                raise UsageError(f"{self._losses} workers in a row died; their own messages, if any, are above")
        self.budget.workers = max(1, self.pool.size)
        self.budget.running_seconds = sum(now - started for _, started in self.running.values())
        return ended

    def try_each(self, jobs: Iterable[Job[T]]) -> dict[TargetRequest, JobResult[T]]:
        """Runs one job for each of some targets before the work begins. Raises `EndedEarly`."""
        waiting = deque(jobs)
        results = {job.request: JobResult[T]() for job in waiting}
        while waiting or self.running:
            if self.budget.is_spent:
                raise EndedEarly
            while waiting and self.pool.free:
                self.submit(waiting.popleft())
            for job, result in self.collect():
                self.count(result.tally)
                results[job.request] = result
                waiting.extend([job] * (result.lost or result.out_of_time))
        return results

    def ask_each(self, jobs: Iterable[Job[T]]) -> dict[TargetRequest, T]:
        """Likewise, for jobs that must succeed."""
        values = {}
        for request, result in self.try_each(jobs).items():
            if result.value is None:
                raise UsageError(result.fatal or f"{request.text} cannot start: {trouble_of(result)}")
            values[request] = result.value
        return values

    def count(self, tally: Tally) -> None:
        self._unsaved.add(tally, meetings=True)
        self.tally.add(tally)
        self.this_run.add(tally)
        self.budget.cpu_spent += tally.cpu_seconds

    def save_counts(self, *, meetings: bool) -> None:
        own, now = Tally(), time.process_time()
        own.of[NO_TARGET].cpu["coordinator"], self._own_cpu = now - self._own_cpu, now
        self.count(own)
        later = Tally()
        for version, counts in () if meetings else self._unsaved.of.items():
            later.of[version].meeting, counts.meeting = counts.meeting, later.of[version].meeting
        self._unsaved.save(self.store)
        self._unsaved = later
