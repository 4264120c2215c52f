"""A comparison of two versions on the user's own circuits, each compiled with many seeds."""

from __future__ import annotations

import math
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from qfuzz.campaign.coordinator import Descriptions
from qfuzz.campaign.dispatch import Dispatcher
from qfuzz.campaign.events import Event
from qfuzz.campaign.gaps import shortfall
from qfuzz.campaign.loop import Loop
from qfuzz.campaign.options import RunOptions
from qfuzz.campaign.schedule import Schedule
from qfuzz.files.checking import WORKLOAD_TIMEOUT
from qfuzz.files.feed import FileFeed
from qfuzz.files.loading import Loaded
from qfuzz.regress.campaign import ComparisonLoop, Regress
from qfuzz.regress.outcome import Comparison, Metric, Side, Workload
from qfuzz.regress.significance import FALSE_ALARM_RATE, as_tested, find_regressions
from qfuzz.regress.workloads_job import Compared, CompareWorkload, label_of
from qfuzz.store.policy import Policy
from qfuzz.store.tally import NO_TARGET, VERDICTS, Counts, Row
from qfuzz.targets.compiler import CONSTRUCTION
from qfuzz.targets.registry import compiler_classes
from qfuzz.targets.target import TargetSpec
from qfuzz.worker.messages import Job, JobResult, Pace

SEEDS_PER_JOB = 5


class RegressWorkloads(Regress):
    """Without `options.passes`, it takes the compiler's default preset, or else all its presets."""

    def __init__(
        self,
        options: RunOptions,
        loaded: Loaded,
        seeds: int,
        listener: Callable[[Event], None] = lambda event: None,
        *,
        started: float | None = None,
    ) -> None:
        supports = {kind.name: kind.backend_support for kind in compiler_classes()}
        support = supports.get(TargetSpec.parse(options.targets[1]).name)
        passes = options.passes or (support.presets[:1] if support else ("preset",))
        options = replace(options, passes=passes, timeout=options.timeout or WORKLOAD_TIMEOUT)
        super().__init__(options, listener, started=started)
        self._shares, self._loaded, self._seeds = {}, loaded, seeds
        self._on_backend = support.presets if support else ()

    def make_loop(self, dispatcher: Dispatcher, schedule: Schedule, found: Descriptions) -> Loop:
        super().make_loop(dispatcher, schedule, found)
        comparison = Comparison.load(dispatcher.store)
        assert comparison is not None
        jobs = []
        for origin, program in self._loaded.programs:
            for new, subjects in schedule.subjects.items():
                for subject in sorted(subjects.keys() - {CONSTRUCTION}):
                    backend = self._loaded.backends.get(origin) if subject in self._on_backend else None
                    comparison.workloads.append(Workload(origin, subject, backend.describe() if backend else ""))
                    paces = {request: {subject: Pace(1.0)} for request in (self._old_of[new], new)}
                    common = new, FileFeed.name, range(0), paces, schedule.knowledge, (), ((origin, program),), 1
                    device = backend.device if backend else None
                    jobs.append(CompareWorkload(*common, old=self._old_of[new], subject=subject, device=device))
        loop = _WorkloadLoop(dispatcher, schedule, self.listener, comparison, self._seeds)
        # Circuits take turns, so that a run which is cut short has something on each.
        parts = (range(self._seeds)[start : start + SEEDS_PER_JOB] for start in range(0, self._seeds, SEEDS_PER_JOB))
        loop.queue.extend(replace(job, rounds=rounds) for rounds in parts for job in jobs)
        loop.gaps += FileFeed(self._loaded).unread()
        return loop


class _WorkloadLoop(ComparisonLoop):
    def __init__(
        self,
        dispatcher: Dispatcher,
        schedule: Schedule,
        listener: Callable[[Event], None],
        comparison: Comparison,
        seeds: int,
    ) -> None:
        super().__init__(dispatcher, schedule, listener, comparison)
        self._seeds = seeds
        self._results = defaultdict[str, Compared](Compared)  # by label

    def run(self) -> None:
        super().run()
        measured = self.dispatcher.tally.of[NO_TARGET]
        gains = find_regressions(_mirrored(measured))[0]
        for row in self._comparison.workloads:
            label = label_of(row.file, row.subject)
            names = {metric: f"{label}|{metric}" for metric in Metric}
            means = {
                m: as_tested(name, measured.quality[name]) for m, name in names.items() if name in measured.quality
            }
            old, new = self._results[label].verdicts
            row.seeds = new.total()
            row.old = Side(dict(old), {metric: one.old for metric, one in means.items()})
            row.new = Side(dict(new), {metric: one.new for metric, one in means.items()})
            row.worse = [one.metric for one in self._comparison.regressions if one.subject == label]
            row.better = [one.metric for one in gains if one.subject == label]
            self.gaps += (f"{label} {gap}" for gap in self._gaps(self._results[label]))
        self._comparison.save(self.store)

    def _gaps(self, compared: Compared) -> Iterator[str]:
        verdicts, row = compared.verdicts[1], Row()
        for word, count in verdicts.items():
            row[word if word in VERDICTS else "fail"] += count
        needed = math.ceil(math.log2(max(1, self._comparison.tests) / FALSE_ALARM_RATE))
        if compared.declined and not verdicts:
            yield f"was declined: {compared.declined}"
        elif compared.rounds < self._seeds:
            yield f"was compiled with only {compared.rounds} of {self._seeds} seeds; allow more time"
        elif (reason := shortfall(row, Policy.load(self.store))) is not None:
            yield reason
        elif verdicts.total() < needed:
            yield f"needs {needed} seeds to tell a change from noise, and had {verdicts.total()}"

    def next_job(self) -> Job[Any] | None:
        if self.schedule.programs_left == 0 or not self.queue:
            self.schedule.programs_left = 0
            self.queue.clear()
        return super().next_job()

    def _test_quality(self) -> None:
        super()._test_quality()
        # An error rate belongs to the whole backend, so no smaller case shows it.
        self._reductions = deque(job for job in self._reductions or () if job.regression.metric is not Metric.ERROR)

    def apply(self, job: Job[Any], result: JobResult[Any]) -> str | None:
        if isinstance(job, CompareWorkload) and result.value:
            self._results[job.label].add(result.value)
        return super().apply(job, result)


def _mirrored(counts: Counts) -> Counts:
    """With the versions exchanged, so that the same test finds what got better."""
    mirror = Counts()
    for name, row in counts.quality.items():
        twin = mirror.quality[name]
        twin.pairs, twin.worse, twin.better, twin.old, twin.new = row.pairs, row.better, row.worse, row.new, row.old
    return mirror
