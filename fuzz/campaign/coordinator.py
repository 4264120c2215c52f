"""The campaign's loop: hands out jobs, and saves what comes back. It prints nothing."""

from __future__ import annotations

import contextlib
import os
import secrets
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace

from qfuzz.campaign.events import Event, Feed, Found, Notice, Progress, Ready, Started
from qfuzz.campaign.jobs import Describe, Description, Fuzz, Job, Recheck, Report, Terms, Triage
from qfuzz.campaign.ledger import Ledger
from qfuzz.campaign.options import RunOptions, available_cores
from qfuzz.campaign.parts import open_part
from qfuzz.campaign.pool import LocalPool, Pool
from qfuzz.campaign.records import find_record
from qfuzz.campaign.schedule import Schedule, choose_activities
from qfuzz.campaign.seeds import Seeds
from qfuzz.campaign.store import Store
from qfuzz.campaign.summary import Summary, summarise
from qfuzz.campaign.tally import NO_TARGET, Tally
from qfuzz.campaign.triage_queue import TriageQueue
from qfuzz.crashes.baseline import choose_baseline
from qfuzz.crashes.finding import Outcome
from qfuzz.crashes.replay import Replayed
from qfuzz.program.errors import UsageError
from qfuzz.targets.request import TargetRequest, requests_for

ROUND = 8  # jobs of a deterministic run whose results are taken together, in order
SAVE_COUNTS_EVERY = 2.0
MOST_LOSSES_IN_A_ROW = 8
WIND_DOWN = 2.0  # seconds kept back for stopping, saving and writing reports


class Campaign:
    """One run on a campaign folder. With `generate=False` only the feeds give programs."""

    def __init__(
        self,
        options: RunOptions,
        listener: Callable[[Event], None] = lambda event: None,
        feeds: Sequence[Feed] = (),
        *,
        generate: bool = True,
        started: float | None = None,
    ) -> None:
        self.options, self.listener, self.feeds = options, listener, feeds
        self._started = started or time.monotonic()
        self._deadline = self._started + (
            float("inf") if options.seconds is None else max(options.seconds / 2, options.seconds - WIND_DOWN)
        )
        self._requests = requests_for(options.targets, options.passes, options.target_options)
        self._shares = choose_activities(options.generators) if generate else {}
        # A user's own pass may set off the very error of a known upstream bug, which must not excuse it.
        has_own_passes = any(request.own_passes for request in self._requests)
        self._baseline_name = options.baseline or ("none" if has_own_passes else None)
        self._baseline = choose_baseline(self._baseline_name)
        self._stopping = False
        self._queue: deque[Job] = deque()
        self._running: list[Job] = []
        self._this_run, self._unsaved = Tally(), Tally()
        self._own_cpu = 0.0 if started else time.process_time()  # a command counts its own start-up too
        self._saved_at = 0.0
        self._losses = 0
        self._now_fixed: list[str] = []

    def stop(self) -> None:
        """Asks for a clean end. A signal handler or another thread may call it."""
        self._stopping = True

    def run(self) -> Summary:
        with Store(self.options.out, create=True, exclusive=True) as self._store, contextlib.ExitStack() as running:
            options = self.options
            self._terms = Terms(self._choose_seed(), options.timeout, options.deterministic, guided=options.is_guided)
            self._tally, self._seeds = Tally.load(self._store), Seeds(self._store)
            self._ledger = Ledger(self._store, self._baseline)
            chosen = self._baseline_name
            self._store.put("baseline", chosen if chosen in (None, "none") else os.path.abspath(chosen))
            self._pool = running.enter_context(contextlib.closing(self._open_pool()))
            for feed in self.feeds:
                running.enter_context(contextlib.closing(feed)).start(self._store, self._seeds)
            if (found := self._describe_targets()) is not None:
                self._prepare(found)
                self._work()
            running.close()
            self._save_counts()
            return replace(summarise(self._store), this_run=self._this_run, now_fixed=tuple(self._now_fixed))

    def _choose_seed(self) -> int:
        stored, asked = self._store.get("seed"), self.options.seed
        seed = next(seed for seed in (asked, stored, secrets.randbelow(10**6)) if seed is not None)
        with self._store.transaction():
            self._store.put("seed", seed)
            open_part(self._store)
        self.listener(Started(seed, stored is not None))
        return seed

    def _open_pool(self) -> Pool:
        if self.options.cluster is None:
            return LocalPool(self.options.jobs or available_cores())
        from qfuzz.campaign.cluster_pool import ClusterPool

        return ClusterPool(self.options.cluster, self._requests, lambda text: self.listener(Notice(text)))

    @property
    def _seconds_left(self) -> float:
        left = 0.0 if self._stopping else self._deadline - time.monotonic()
        if self.options.cpu_seconds is None:
            return left
        return min(left, self.options.cpu_seconds - self._this_run.total("cpu", "seconds", NO_TARGET))

    def _describe_targets(self) -> dict[TargetRequest, Description] | None:
        """None where the run ends first."""
        found: dict[TargetRequest, Description] = {}
        self._queue.extend(map(Describe, self._requests))
        while len(found) < len(self._requests):
            if self._seconds_left <= 0:
                return None
            while self._queue and self._pool.free:
                self._submit(self._queue.popleft())
            for job, report in self._collect():
                self._count(report.tally)
                if report.description is not None:
                    found[job.request] = report.description
                elif report.mistakes:
                    raise UsageError(f"{job.request.text} cannot start: {report.mistakes[''].message.splitlines()[-1]}")
                else:
                    self._queue.append(job)
        return {request: found[request] for request in self._requests}

    def _prepare(self, found: dict[TargetRequest, Description]) -> None:
        self._schedule = Schedule(
            self._store, self.options, found, self._shares, self._tally, self._ledger, self._seeds
        )
        self._triage = TriageQueue(self._ledger, self._terms, self._schedule.versions)
        self.listener(Ready(tuple(self._schedule.versions.values())))
        for request, (compiler, version) in self._schedule.versions.items():
            earlier = {finding.id: finding for finding in self._ledger.stale(request, version)}
            # The shipped baseline is long, and is not the user's to keep up: `replay --known` replays it.
            for entry in self._baseline.of(compiler) if self._shares and self.options.baseline else ():
                names = {entry.finding.component, *(step.name for step in entry.finding.case.settings.steps)}
                if entry.finding.id not in self._ledger.findings and names & self._schedule.subjects[request].keys():
                    earlier[entry.finding.id] = entry.finding
            self._queue.extend(Recheck(request, finding) for finding in earlier.values())

    def _work(self) -> None:
        while self._seconds_left > -WIND_DOWN / 6 and not self._stopping:
            self._poll_feeds()
            had_room = self._pool.free > 0
            if self.options.deterministic:
                ended = self._run_round()
            else:
                while self._pool.free and self._seconds_left > 0 and (job := self._next_job()) is not None:
                    self._submit(job)
                ended = self._collect()
            with self._store.transaction() if ended else contextlib.nullcontext():
                found = [report.finding for job, report in ended if self._apply(job, report)]
            for finding in filter(None, found):
                self.listener(Found(find_record(self._store, finding.id)))
            self._tick()
            more_may_come = self._schedule.programs_left != 0 and not all(feed.exhausted for feed in self.feeds)
            if had_room and not (ended or self._running or self._queue or more_may_come):
                break

    def _next_job(self) -> Job | None:
        if self._queue and isinstance(self._queue[0], Recheck):
            return self._queue.popleft()
        fuzz_is_done = not self._queue and (self._schedule.programs_left == 0 or not self._shares)
        workers = len(self._running) + self._pool.free
        triage = self._triage.next_job(self._seconds_left, workers, fuzz_is_done)
        return triage or (self._queue.popleft() if self._queue else self._schedule.next_job(workers))

    def _run_round(self) -> list[tuple[Job, Report]]:
        """Plans some jobs before seeing any result, so that the outcome does not depend on which ends first."""
        planned = [job for _ in range(ROUND) if (job := self._next_job()) is not None]
        waiting, reports = deque(planned), dict[int, Report]()
        while len(reports) < len(planned) and self._seconds_left > 0:
            while waiting and self._pool.free:
                self._submit(waiting.popleft())
            reports.update((id(job), report) for job, report in self._collect())
            self._tick()
        return [(job, reports[id(job)]) for job in planned if id(job) in reports]

    def _submit(self, job: Job) -> None:
        self._running.append(job)
        self._pool.submit(job, replace(self._terms, seconds_left=self._seconds_left))

    def _collect(self) -> list[tuple[Job, Report]]:
        ended = self._pool.collect(0.1)
        for job, report in ended:
            self._running = [other for other in self._running if other is not job]
            self._losses = self._losses + 1 if report.lost else 0
            if report.fatal is not None:
                raise UsageError(report.fatal)
            if self._losses >= MOST_LOSSES_IN_A_ROW + len(self._running):
                raise UsageError(f"{self._losses} workers in a row died; their own messages, if any, are above")
        return ended

    def _poll_feeds(self) -> None:
        for feed in self.feeds if len(self._queue) < 100 else ():
            for origin, program in feed.poll():
                if feed.joins_corpus:
                    self._seeds.add(program, origin)
                self._queue.extend(self._schedule.jobs_for(feed.name, origin, program, feed.repeats))

    def _apply(self, job: Job, report: Report) -> bool:
        """Says whether the report's finding is news."""
        self._count(report.tally)
        self._triage.account(job, report)
        for mistake in report.mistakes.values():
            self._ledger.note_mistake(mistake)
        if isinstance(job, Triage):
            return self._settle(job, report)
        if report.lost and not (isinstance(job, Fuzz) and job.numbers):
            self._queue.append(job)
        if isinstance(job, Fuzz):
            self._schedule.account(job, report)
            for sighting in report.sightings.values():
                self._ledger.sight(sighting)
            for origin, program in report.keep:
                self._seeds.add(program, origin)
        return isinstance(job, Recheck) and self._settle_recheck(job, report)

    def _settle(self, job: Triage, report: Report) -> bool:
        if report.out_of_time or (report.lost and self._triage.may_retry(job)):
            return False
        finding = report.finding
        if finding is not None and not finding.script and finding.version != job.example.version:
            finding = None  # it waited through an upgrade, which fixed it
        if finding is not None and finding.outcome is Outcome.UNCONFIRMED:
            correction = Tally()
            correction.of[self._schedule.versions[job.request]].update(
                {("subject", "", "fail"): -1, ("subject", "", "error"): 1}
            )
            self._count(correction)
        is_new = self._ledger.settle(job.cluster, finding, self._tally.total("cpu", "seconds", NO_TARGET))
        if is_new and finding is not None and self.options.is_guided:
            self._seeds.add(finding.case.program, f"finding {finding.id}")  # bugs cluster, so its neighbours get a look
        return is_new

    def _settle_recheck(self, job: Recheck, report: Report) -> bool:
        identity, version = job.finding.id, self._schedule.versions[job.request].version
        if report.finding is not None:
            is_new = self._ledger.file(report.finding, job.request, self._tally.total("cpu", "seconds", NO_TARGET))
            self._ledger.update(report.finding, job.request)
            return is_new and self._baseline.covering(identity, version) is None
        if report.replay is not None and report.replay.result is Replayed.FIXED and identity not in self._ledger.fixed:
            held = identity in self._ledger.findings
            if held:
                self._ledger.mark_fixed(identity, version)
            if held or self._baseline.covering(identity, version):
                self._now_fixed.append(identity)
                self.listener(Notice(f"fixed in {version}: {identity} {job.finding.kind} in {job.finding.component}"))
        return False

    def _count(self, tally: Tally) -> None:
        self._unsaved.add(tally, meetings=True)
        self._tally.add(tally)
        self._this_run.add(tally)

    def _tick(self) -> None:
        now = time.monotonic()
        if now - self._saved_at > SAVE_COUNTS_EVERY:
            self._save_counts()
        left = None if self.options.seconds is None else max(0.0, self._seconds_left)
        lines = tuple(str(feed.status()["summary"]) for feed in self.feeds)
        waiting = sum(cluster.is_unexplained for cluster in self._ledger.clusters.values())
        self.listener(Progress(self._this_run, now - self._started, left, len(self._ledger.findings), waiting, lines))

    def _save_counts(self) -> None:
        own = Tally()
        own.of[NO_TARGET]["cpu", "coordinator", "seconds"] = time.process_time() - self._own_cpu
        self._own_cpu = time.process_time()
        self._count(own)
        with self._store.transaction():
            self._unsaved.save(self._store)
            if self.feeds:
                self._store.put(
                    "feeds", self._store.get("feeds", {}) | {feed.name: feed.status() for feed in self.feeds}
                )
        self._unsaved, self._saved_at = Tally(), time.monotonic()
