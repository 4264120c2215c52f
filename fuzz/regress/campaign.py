"""A campaign on two versions at once."""

from __future__ import annotations

import heapq
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import replace

from qfuzz.campaign.acceptance import Acceptance
from qfuzz.campaign.coordinator import Campaign
from qfuzz.campaign.events import Event, Found, Notice
from qfuzz.campaign.options import RunOptions
from qfuzz.crashes.finding import Change
from qfuzz.generators.registry import GENERATORS
from qfuzz.names import unknown_name
from qfuzz.program.errors import UsageError
from qfuzz.regress.jobs import FuzzBoth, ReduceWorst, WorstCase
from qfuzz.regress.outcome import Comparison, Metric
from qfuzz.regress.significance import find_regressions
from qfuzz.store.database import FILE_NAME, Store
from qfuzz.store.tally import NO_TARGET
from qfuzz.targets.request import TargetRequest, requests_for
from qfuzz.targets.target import TargetSpec
from qfuzz.worker.messages import Description, Fuzz, Job, JobResult, Recheck

CLOSING_SHARE = 0.2  # of the time: kept for the last triage, and for reducing the worst cases
LONGEST_CLOSING = 300.0
WORST_CASES_KEPT = 5
WORST_CASE_SECONDS = 6.0


class Regress(Campaign):
    """`options.targets` holds the old version and the new. What it concludes is saved as a `Comparison`."""

    def __init__(
        self,
        options: RunOptions,
        listener: Callable[[Event], None] = lambda event: None,
        *,
        started: float | None = None,
    ) -> None:
        _check(options)
        generators = options.generators or tuple(name for name, one in GENERATORS.items() if one.share)
        super().__init__(replace(options, generators=generators), self._tell, started=started)
        old, new = (requests_for((text,), options.passes, options.target_options) for text in options.targets)
        self._old_of, self._new_of = dict(zip(new, old, strict=True)), dict(zip(old, new, strict=True))
        self._others = self._old_of | self._new_of
        self._acceptance = Acceptance(self._baseline, is_shipped=self._baseline_name is None, is_comparison=True)
        self._watcher = listener
        self._comparison = Comparison(options.targets[0], options.targets[1])
        self._worst: defaultdict[tuple[str, Metric], list[WorstCase]] = defaultdict(list)
        self._reductions: deque[ReduceWorst] | None = None  # None until the measurements are in
        self._reduction_is_due = False

    def _tell(self, event: Event) -> None:
        if isinstance(event, Found):
            finding = event.record.finding
            event = Notice(f"{event.record.change}: {finding.id} {finding.kind} in {finding.component}")
        self._watcher(event)

    def _choose_seed(self) -> int:
        self._comparison.save(self._store)  # so that a run which ends early still reads as a comparison
        return super()._choose_seed()

    def _prepare(self, found: dict[TargetRequest, Description]) -> None:
        self._settings = replace(self._settings, old=frozenset(self._new_of.keys() - self._old_of.keys()))
        self._acceptance.references = [found[old].build for old in self._new_of]
        super()._prepare(found)
        self._queue.clear()  # the baseline only marks findings here; replaying it is `run`'s job
        subjects, one_sided = self._schedule.subjects, set[str]()
        shared = {}
        for new, old in self._old_of.items():
            one_sided |= subjects.get(new, {}).keys() ^ subjects.get(old, {}).keys()
            if common := {
                name: share for name, share in subjects.get(new, {}).items() if name in subjects.get(old, {})
            }:
                shared[new] = common
        if not shared:
            raise UsageError(f"the two versions have no pass in common; only one has {', '.join(sorted(one_sided))}")
        self._schedule.subjects = shared
        new = next(iter(shared))
        before, after = (_label(request, found[request]) for request in (self._old_of[new], new))
        self._comparison = Comparison(before, after, one_sided=sorted(one_sided))
        self._comparison.save(self._store)

    def _work(self) -> None:
        super()._work()
        if self._reductions is None:
            self._test_quality()
        with self._store.transaction():
            for identity, change in self._index.changes.items():
                if change is Change.FIXED:
                    new = self._new_of[self._index.requests[identity]]
                    self._index.mark_fixed(identity, self._schedule.versions[new].version)

    def _next_job(self) -> Job | None:
        if self._budget.left < min(LONGEST_CLOSING, CLOSING_SHARE * self._budget.length):
            self._schedule.programs_left = 0
        is_measured = self._schedule.programs_left == 0 and not any(isinstance(job, Fuzz) for job, _ in self._running)
        if is_measured and self._reductions is None:
            self._test_quality()
        # Reductions and triage take turns, so that many of one cannot crowd out the other.
        self._reduction_is_due = not self._reduction_is_due
        job = None if self._reductions and self._reduction_is_due else super()._next_job()
        if job is None and self._reductions:
            seconds = min(WORST_CASE_SECONDS, self._budget.left / (4 * len(self._reductions)))
            return replace(self._reductions.popleft(), seconds=seconds)
        if type(job) is Fuzz:
            old = self._old_of[job.request]
            paces = {**job.paces, old: job.paces[job.request]}
            return FuzzBoth(**{**vars(job), "paces": paces}, old=old)
        return job

    def _test_quality(self) -> None:
        """Once only: looking again as the pairs come in would raise the rate of false alarms."""
        self._comparison.regressions, self._comparison.tests = find_regressions(self._tally.of[NO_TARGET])
        self._comparison.save(self._store)
        self._reductions = deque()
        for regression in sorted(self._comparison.regressions, key=lambda one: one.metric is Metric.TIME):
            cases = self._worst[regression.subject, regression.metric]
            worst, *spare = (case.example for case in cases if case.example is not None)
            new = cases[0].request
            self._reductions.append(
                ReduceWorst(new, worst, old=self._old_of[new], regression=regression, spare=tuple(spare), seconds=0)
            )

    def _apply(self, job: Job, result: JobResult) -> str | None:
        for name, sighting in list(result.sightings.items()):
            if isinstance(sighting, WorstCase):
                key = sighting.subject, sighting.metric
                self._worst[key] = heapq.nlargest(WORST_CASES_KEPT, [*self._worst[key], sighting], lambda one: one.gap)
                del result.sightings[name]
        return super()._apply(job, result)

    def _settle_recheck(self, job: Recheck, result: JobResult) -> bool:
        assert isinstance(job, ReduceWorst)
        if result.finding is None:
            return False
        identity = job.regression.finding = result.finding.id
        self._index.file(result.finding, job.request, self._tally.total("cpu", "seconds"), Change.INTRODUCED)
        self._store.execute("UPDATE findings SET hits = ? WHERE id = ?", job.regression.worse, identity)
        self._comparison.save(self._store)
        return True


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
            if store.execute("SELECT 1 FROM counts WHERE axis = 'subject' LIMIT 1"):
                raise UsageError(f"{options.out} holds earlier results; remove it, or name another folder with --out")
