"""A campaign on two versions at once."""

from __future__ import annotations

import heapq
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from qfuzz.campaign.coordinator import Campaign, Descriptions
from qfuzz.campaign.dispatch import Dispatcher
from qfuzz.campaign.events import Event, Found, Notice
from qfuzz.campaign.loop import Loop
from qfuzz.campaign.options import RunOptions
from qfuzz.campaign.schedule import Schedule
from qfuzz.crashes.finding import Change
from qfuzz.generators.registry import GENERATORS
from qfuzz.program.errors import UsageError, unknown_name
from qfuzz.regress.outcome import Comparison, Metric
from qfuzz.regress.pairing import FuzzBoth, FuzzedBoth, WorstCase
from qfuzz.regress.significance import find_regressions
from qfuzz.regress.worst_case import ReduceWorst
from qfuzz.store.database import FILE_NAME, Store
from qfuzz.store.findings import add_hits
from qfuzz.store.tally import NO_TARGET, Tally
from qfuzz.targets.request import TargetRequest, requests_for
from qfuzz.targets.target import TargetSpec
from qfuzz.worker.jobs import Description, Fuzz
from qfuzz.worker.messages import Job, JobResult

CLOSING_SHARE = 0.2  # of the time: kept for the last triage, and for reducing the worst cases
LONGEST_CLOSING = 300.0
WORST_CASES_KEPT = 5
WORST_CASE_SECONDS = 6.0


class Regress(Campaign):
    """`options.targets` holds the old version and the new. What it concludes is saved as a `Comparison`."""

    records_reach = False  # it compares times, which probes would lengthen

    def __init__(
        self,
        options: RunOptions,
        listener: Callable[[Event], None] = lambda event: None,
        *,
        started: float | None = None,
    ) -> None:
        _check(options)
        generators = options.generators or tuple(name for name, one in GENERATORS.items() if one.share)
        old, new = (requests_for((text,), options.passes, options.target_options) for text in options.targets)
        self._old_of, self._watcher = dict(zip(new, old, strict=True)), listener
        super().__init__(replace(options, generators=generators), self._tell, started=started)

    def _tell(self, event: Event) -> None:
        if isinstance(event, Found):
            finding = event.record.finding
            event = Notice(f"{event.record.change}: {finding.id} {finding.kind} in {finding.component}")
        self._watcher(event)

    def pair_builds(
        self, requests: Sequence[TargetRequest]
    ) -> tuple[dict[TargetRequest, TargetRequest], frozenset[TargetRequest]]:
        new_of = {old: new for new, old in self._old_of.items()}
        return self._old_of | new_of, frozenset(new_of.keys() - self._old_of.keys())

    def begin(self, store: Store) -> None:
        super().begin(store)
        Comparison(self.options.targets[0], self.options.targets[1]).save(store)

    def make_loop(self, dispatcher: Dispatcher, schedule: Schedule, found: Descriptions) -> Loop:
        """Nothing is replayed: here the baseline only marks findings."""
        shared, one_sided = {}, set[str]()
        for new, old in self._old_of.items():
            in_new, in_old = schedule.subjects.get(new, {}), schedule.subjects.get(old, {})
            one_sided |= in_new.keys() ^ in_old.keys()
            if common := {name: share for name, share in in_new.items() if name in in_old}:
                shared[new] = common
        if not shared:
            raise UsageError(f"the two versions have no pass in common; only one has {', '.join(sorted(one_sided))}")
        schedule.subjects, new = shared, next(iter(shared))
        before, after = (_label(request, found[request]) for request in (self._old_of[new], new))
        comparison = Comparison(before, after, one_sided=sorted(one_sided))
        comparison.save(dispatcher.store)
        return ComparisonLoop(dispatcher, schedule, self.listener, comparison)


class ComparisonLoop(Loop):
    """Gives each program to both versions, and at the end tests their quality and reduces the worst cases."""

    def __init__(
        self, dispatcher: Dispatcher, schedule: Schedule, listener: Callable[[Event], None], comparison: Comparison
    ) -> None:
        super().__init__(dispatcher, schedule, (), listener)
        self._comparison, self._other = comparison, dispatcher.settings.others
        self._worst: defaultdict[tuple[str, Metric], list[WorstCase]] = defaultdict(list)
        self._reductions: deque[ReduceWorst] | None = None  # None until the measurements are in
        self._reduction_is_due = False

    def run(self) -> None:
        super().run()
        if self._reductions is None:
            self._test_quality()
        with self.store.transaction():
            for identity, change in self.index.changes.items():
                if change is Change.FIXED:
                    new = self._other[self.index.requests[identity]]
                    self.index.mark_fixed(identity, self.schedule.versions[new].version)

    def next_job(self) -> Job[Any] | None:
        if self.budget.is_closing or self.budget.left < min(LONGEST_CLOSING, CLOSING_SHARE * self.budget.length):
            self.schedule.programs_left = 0
        is_fuzzing = any(isinstance(job, Fuzz) for job, _ in self.dispatcher.running.values())
        if self.schedule.programs_left == 0 and not is_fuzzing and self._reductions is None:
            self._test_quality()
        # Reductions and triage take turns, so that many of one cannot crowd out the other.
        self._reduction_is_due = not self._reduction_is_due
        job = None if self._reductions and self._reduction_is_due else super().next_job()
        if job is None and self._reductions:
            seconds = min(WORST_CASE_SECONDS, self.budget.left / (4 * len(self._reductions)))
            return replace(self._reductions.popleft(), seconds=seconds)
        if type(job) is Fuzz:
            old = self._other[job.request]
            return FuzzBoth(**{**vars(job), "paces": {**job.paces, old: job.paces[job.request]}}, old=old)
        return job

    def _test_quality(self) -> None:
        """Once only: looking again as the pairs come in would raise the rate of false alarms."""
        self._comparison.regressions, self._comparison.tests = find_regressions(self.dispatcher.tally.of[NO_TARGET])
        self._comparison.save(self.store)
        self._reductions = deque()
        for regression in sorted(self._comparison.regressions, key=lambda one: one.metric is Metric.TIME):
            cases = self._worst[regression.subject, regression.metric]
            new, examples = cases[0].request, tuple(case.example for case in cases)
            self._reductions.append(ReduceWorst(new, self._other[new], regression, examples))

    def apply(self, job: Job[Any], result: JobResult[Any]) -> str | None:
        news = super().apply(job, result)
        for key, case in result.value.worst.items() if isinstance(result.value, FuzzedBoth) else ():
            self._worst[key] = heapq.nlargest(WORST_CASES_KEPT, [*self._worst[key], case], lambda one: one.gap)
        if isinstance(job, ReduceWorst) and result.value:
            news = job.regression.finding = result.value.id
            self.index.file(result.value, job.request, self.dispatcher.tally.cpu_seconds, Change.INTRODUCED)
            add_hits(self.store, news, job.regression.worse)
            self._comparison.save(self.store)
        return news


def _label(request: TargetRequest, description: Description) -> str:
    spec = TargetSpec.parse(request.text)
    return (
        request.text if spec.command else f"{spec.name} {description.version}" + f" ({spec.python})" * bool(spec.python)
    )


def _check(options: RunOptions) -> None:
    old, new = (TargetSpec.parse(text).name for text in options.targets)
    if old != new:
        raise UsageError(f"--old is {old} and --new is {new}; they must be two versions of one compiler")
    for name in options.generators:
        if name not in GENERATORS:
            raise unknown_name("generator", name, GENERATORS, f"a comparison takes {', '.join(GENERATORS)}")
    if (options.out / FILE_NAME).exists():
        with Store(options.out) as store:
            if any(counts.subject for counts in Tally.load(store).of.values()):
                raise UsageError(f"{options.out} holds earlier results; remove it, or name another folder with --out")
