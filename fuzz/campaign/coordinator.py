"""The campaign's loop: hands out jobs, and saves what comes back. It prints nothing."""

from __future__ import annotations

import contextlib
import secrets
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from qfuzz.campaign.acceptance import Acceptance
from qfuzz.campaign.budget import Budget
from qfuzz.campaign.capacity import default_jobs
from qfuzz.campaign.events import Event, Feed, Found, Notice, Progress, Ready, Started
from qfuzz.campaign.finding_index import FindingIndex
from qfuzz.campaign.gaps import unanswered_subjects
from qfuzz.campaign.options import DEFAULT_TIMEOUT, RunOptions
from qfuzz.campaign.pools.local import LocalPool, Pool
from qfuzz.campaign.references import NO_REFERENCE, named_references
from qfuzz.campaign.schedule import Schedule, choose_activities
from qfuzz.campaign.summary import Summary, summarise
from qfuzz.campaign.triage_queue import TriageQueue
from qfuzz.changed.diff import Diff, read_diff
from qfuzz.changed.plan import plan
from qfuzz.crashes.accepted import reference_option
from qfuzz.crashes.baseline import choose_baseline
from qfuzz.crashes.finding import Finding, Outcome
from qfuzz.crashes.text import one_line, plural
from qfuzz.crashes.triage.replay import Replayed
from qfuzz.program.errors import UsageError
from qfuzz.regress.baselining import remember_fixed
from qfuzz.store.corpus import Seeds
from qfuzz.store.database import Store
from qfuzz.store.parts import open_part
from qfuzz.store.policy import Policy
from qfuzz.store.records import find_record
from qfuzz.store.requests import remember_baseline
from qfuzz.store.tally import NO_TARGET, Tally
from qfuzz.targets.builds import encode_build
from qfuzz.targets.request import TargetRequest, requests_for
from qfuzz.worker.messages import Describe, Description, Fuzz, Job, JobResult, JobSettings, Recheck, Trace, Triage

ROUND = 8  # jobs of a deterministic run whose results are taken together, in order
SAVE_COUNTS_EVERY = 2.0
MOST_LOSSES_IN_A_ROW = 8
SURVEY_SECONDS = 10.0  # of CPU, to learn which subjects run a diff's code
OVERTIME = 0.3  # seconds for the jobs to hand in what they have


class _Ended(Exception):
    """The run's time is over, or it was stopped, before the work could begin."""


def _trouble(result: JobResult) -> str:
    return result.fatal or result.internal_errors[""].message.splitlines()[-1]


def _require_success(request: TargetRequest, result: JobResult) -> None:
    if result.fatal or result.internal_errors:
        raise UsageError(result.fatal or f"{request.text} cannot start: {_trouble(result)}")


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
        self._budget = Budget(options.seconds, options.cpu_seconds, started or time.monotonic())
        self._policy = Policy.parse(options.allow, options.fail_on)
        self._diff = None if options.changed is None else read_diff(options.changed)
        self._requests = requests_for(options.targets, options.passes, options.target_options)
        self._others = named_references(options.references, self._requests)
        self._shares = choose_activities(options.generators) if generate else {}
        # A user's own pass may set off the very error of a known upstream bug, which must not excuse it.
        has_own_passes = any(request.own_passes for request in self._requests)
        self._baseline_name = options.baseline or ("none" if has_own_passes else None)
        self._baseline = choose_baseline(self._baseline_name)
        self._acceptance = Acceptance(
            self._baseline, is_shipped=self._baseline_name is None, is_comparison=bool(self._others)
        )
        self._stopping = False
        self._queue: deque[Job] = deque()
        self._running: list[tuple[Job, float]] = []  # each with the time that it started
        self._this_run, self._unsaved = Tally(), Tally()
        self._own_cpu = 0.0 if started else time.process_time()  # a command counts its own start-up too
        self._saved_at = 0.0
        self._losses = 0
        self._now_fixed: list[str] = []
        self._gaps: list[str] = []
        self._met: set[str] = set()  # the groups of this run

    def stop(self) -> None:
        """Asks for a clean end. A signal handler or another thread may call it."""
        self._stopping = True

    def run(self) -> Summary:
        with Store(self.options.out, create=True, exclusive=True) as self._store, contextlib.ExitStack() as running:
            options = self.options
            timeout = options.timeout or DEFAULT_TIMEOUT
            self._settings = JobSettings(self._choose_seed(), timeout, options.deterministic, guided=options.is_guided)
            self._tally, self._seeds = Tally.load(self._store), Seeds(self._store)
            self._index = FindingIndex(self._store, self._acceptance, named=self._requests)
            self._policy.save(self._store)
            self._store.put("gaps", ["the latest run has not ended, or was killed"])
            remember_baseline(self._store, self._baseline_name)
            self._pool = running.enter_context(contextlib.closing(self._open_pool()))
            for feed in self.feeds:
                running.enter_context(contextlib.closing(feed)).start(self._store, self._seeds)
            try:
                self._test()
            except _Ended:
                self._gaps.append("the run ended before its targets were ready; allow more time")
            running.close()
            self._store.put("gaps", list(dict.fromkeys(self._gaps)))
            self._save_counts()
            return replace(summarise(self._store), this_run=self._this_run, now_fixed=tuple(self._now_fixed))

    def _test(self) -> None:
        found = self._describe_targets()
        self._pool.begin(list(dict.fromkeys([*self._requests, *self._others.values()])))
        self._prepare(found)
        if self._diff is not None and not self._aim(self._diff):
            self._store.put("nothing_to_test", True)
            return
        self._work()
        self._gaps += self._left_undone(found)
        if self._now_fixed:
            remember_fixed(self._store, self._now_fixed, self._schedule.versions.values())

    def _choose_seed(self) -> int:
        stored, asked = self._store.get("seed"), self.options.seed
        seed = next(seed for seed in (asked, stored, secrets.randbelow(10**6)) if seed is not None)
        with self._store.transaction():
            self._store.put("seed", seed)
            self._store.put("nothing_to_test", False)
            self._store.put("remarks", [])
            open_part(self._store)
        self.listener(Started(seed, stored is not None))
        return seed

    def _open_pool(self) -> Pool:
        if self.options.cluster is None:
            return LocalPool(self.options.jobs or default_jobs())
        from qfuzz.campaign.pools.cluster import ClusterPool

        return ClusterPool(self.options.cluster, self._notify)

    def _notify(self, text: str) -> None:
        self.listener(Notice(text))

    def _remark(self, text: str) -> None:
        """For the summary."""
        self._store.put("remarks", [*self._store.get("remarks", []), text])

    def _ask_each(self, jobs: Iterable[Job]) -> dict[TargetRequest, JobResult]:
        """Runs one job for each of some targets before the work begins. Raises `_Ended`."""
        waiting = deque(jobs)
        reports = dict.fromkeys((job.request for job in waiting), JobResult())
        while waiting or self._running:
            if self._stopping or self._budget.is_spent:
                raise _Ended
            while waiting and self._pool.free:
                self._submit(waiting.popleft())
            for job, result in self._collect():
                self._count(result.tally)
                reports[job.request] = result
                waiting.extend([job] * (result.lost or result.out_of_time))
        return reports

    def _describe_targets(self) -> dict[TargetRequest, Description]:
        """Also settles which build each is compared with."""
        reports = self._ask_each(map(Describe, dict.fromkeys([*self._requests, *self._others.values()])))
        for request, result in reports.items():
            _require_success(request, result)
        found = {request: result.description for request, result in reports.items() if result.description}
        for request in () if NO_REFERENCE in self.options.references else self._requests:
            if request not in self._others and (reference := self._default_reference(request, found[request])):
                self._others[request], found[reference[0]] = reference
        for line in filter(None, (found[request].untested for request in self._requests)):
            self._remark(line)
        self._acceptance.references = [found[other].build for other in self._others.values()]
        self._settings = replace(self._settings, others=self._others)
        builds = {found[request].build.key: encode_build(found[request].build) for request in self._requests}
        self._store.put("builds", self._store.get("builds", {}) | builds)
        return {request: found[request] for request in self._requests}

    def _default_reference(self, request: TargetRequest, own: Description) -> tuple[TargetRequest, Description] | None:
        choice = self._acceptance.default_reference(own.build)
        if choice.target:
            self._notify(
                f"{own.build.key} is not the build that the baseline was accepted on; comparing with {choice.target}"
            )
            reference = request.on(choice.target)
            result = self._ask_each([Describe(reference)])[reference]
            if result.description is not None:
                return reference, result.description
            self._remark(f"{choice.target} cannot be had ({_trouble(result)}); add {reference_option(own.compiler)}")
        elif choice.missing:
            self._remark(choice.missing)
        return None

    def _prepare(self, found: dict[TargetRequest, Description]) -> None:
        self._schedule = Schedule(self._store, self.options, found, self._shares, self._tally, self._index, self._seeds)
        self._triage = TriageQueue(
            self._index,
            self._settings,
            self._schedule.versions,
            self._budget,
            self._tally,
            self.options.timeout is None,
        )
        self.listener(Ready(tuple(self._schedule.versions.values())))
        for request, (compiler, version) in self._schedule.versions.items():
            if request not in self._others:
                self._index.expect_listed(compiler, version)
            earlier = {finding.id: finding for finding in self._index.stale(request, version)}
            # The shipped baseline is long, and is not the user's to keep up: `replay --known` replays it.
            for entry in self._baseline.of(compiler) if self._shares and self.options.baseline else ():
                if (
                    entry.finding.id not in self._index.findings
                    and entry.finding.subjects & self._schedule.subjects[request].keys()
                ):
                    earlier[entry.finding.id] = entry.finding
            self._queue.extend(Recheck(request, finding) for finding in earlier.values())

    def _aim(self, diff: Diff) -> bool:
        """Narrows the schedule to the subjects that run the changed code. Says whether there is any to test."""
        usual, seconds = self._schedule.subjects, min(SURVEY_SECONDS, self._budget.left / 4)
        reports = self._ask_each(Trace(request, diff, tuple(shares), seconds) for request, shares in usual.items())
        for request, result in reports.items():
            _require_success(request, result)
        aim = plan(diff, {request: result.survey for request, result in reports.items() if result.survey}, usual)
        for line in (*aim.notices, *(f"not reached: {line}" for line in aim.unreached)):
            self._remark(line)
        self._gaps += ["no subject was seen to run the changed code"] * aim.reaches_nothing
        self._schedule.subjects = aim.subjects
        self._queue = deque(
            job
            for job in self._queue
            if isinstance(job, Recheck) and job.finding.subjects & aim.subjects.get(job.request, {}).keys()
        )
        return bool(aim.subjects)

    def _work(self) -> None:
        while self._budget.wall_left > -OVERTIME and self._budget.cpu_left > 0 and not self._stopping:
            self._poll_feeds()
            had_room = self._pool.free > 0
            if self.options.deterministic:
                ended = self._run_round()
            else:
                while self._pool.free and not self._budget.is_spent and (job := self._next_job()) is not None:
                    self._submit(job)
                ended = self._collect()
            with self._store.transaction() if ended else contextlib.nullcontext():
                found = [self._apply(job, result) for job, result in ended]
            for record in (find_record(self._store, identity) for identity in filter(None, found)):
                self.listener(Found(record, record.fails_job(self._policy)))
            self._tick()
            is_open = self._schedule.programs_left != 0 and not self._budget.is_closing
            more_may_come = (is_open or not self._shares) and not all(feed.exhausted for feed in self.feeds)
            if had_room and not (ended or self._running or self._queue or more_may_come):
                break

    def _next_job(self) -> Job | None:
        # Programs that the user gave are the work itself, so only generated ones give way to the closing triage.
        is_closing = bool(self._shares) and self._triage.needs_the_rest
        if is_closing and self._budget.is_closing:
            self._queue.clear()
        if self._queue and isinstance(self._queue[0], Recheck) and not is_closing:
            return self._queue.popleft()
        fuzz_is_done = is_closing or (not self._queue and (self._schedule.programs_left == 0 or not self._shares))
        if (triage := self._triage.next_job(fuzz_is_done)) is not None or is_closing:
            return triage
        return self._queue.popleft() if self._queue else self._schedule.next_job(self._budget.workers)

    def _left_undone(self, found: dict[TargetRequest, Description]) -> Iterator[str]:
        if self._stopping and (self._budget.is_limited or self.options.programs):
            yield "the run was stopped before its budget was spent"
        if not self._pool.size:
            yield "the cluster had no worker left"
        tested = {request: found[request] for request in self._schedule.subjects}
        if self._shares or self.options.passes:
            yield from unanswered_subjects(self.options.passes, tested, self._this_run, self._policy)
        for feed in self.feeds:
            yield from feed.gaps(self._this_run, len(tested), self._policy)
        if NO_REFERENCE not in self.options.references:
            yield from self._taken_on_trust(found)

    def _taken_on_trust(self, found: dict[TargetRequest, Description]) -> Iterator[str]:
        for request, description in found.items():
            doubtful = {
                finding.id
                for finding, change in self._index.findings_of(self._met, request)
                if request not in self._settings.old
                and self._acceptance.rests_on_id(finding, change, description.build)
            }
            if doubtful:
                yield (
                    f"{plural(len(doubtful), 'wrong result')} of {description.build.key} passed for known by id alone"
                    f" ({one_line(', '.join(sorted(doubtful)), 80)}), which a new bug would too;"
                    f" add {reference_option(description.compiler)}"
                )

    def _run_round(self) -> list[tuple[Job, JobResult]]:
        """Plans some jobs before seeing any result, so that the outcome does not depend on which ends first."""
        planned = [job for _ in range(ROUND) if (job := self._next_job()) is not None]
        waiting, reports = deque(planned), dict[int, JobResult]()
        while len(reports) < len(planned) and not self._budget.is_spent and not self._stopping:
            while waiting and self._pool.free:
                self._submit(waiting.popleft())
            reports.update((id(job), result) for job, result in self._collect())
            self._tick()
        return [(job, reports[id(job)]) for job in planned if id(job) in reports]

    def _submit(self, job: Job) -> None:
        self._running.append((job, time.monotonic()))
        self._pool.submit(
            job, replace(self._settings, seconds_left=self._budget.wall_left, cpu_left=self._budget.cpu_left)
        )

    def _collect(self) -> list[tuple[Job, JobResult]]:
        ended = self._pool.collect(0.1)
        self._budget.workers = max(1, self._pool.size)
        for job, result in ended:
            started = next(started for other, started in self._running if other is job)
            self._running = [pair for pair in self._running if pair[0] is not job]
            self._budget.note_job(time.monotonic() - started, result.tally.total("cpu", "seconds"))
            self._losses = self._losses + 1 if result.lost else 0
            if result.fatal is not None and not isinstance(job, Describe):
                raise UsageError(result.fatal)
            if self._losses >= MOST_LOSSES_IN_A_ROW + len(self._running):
                raise UsageError(f"{self._losses} workers in a row died; their own messages, if any, are above")
        return ended

    def _poll_feeds(self) -> None:
        for feed in self.feeds if len(self._queue) < 100 else ():
            for origin, program in feed.poll():
                if feed.joins_corpus:
                    self._seeds.add(program, origin)
                self._queue.extend(self._schedule.jobs_for(feed.name, origin, program, feed.repeats))

    def _apply(self, job: Job, result: JobResult) -> str | None:
        """Returns the id of the result's finding, if that is news."""
        self._count(result.tally)
        self._triage.account(job, result)
        for error in result.internal_errors.values():
            self._index.note_error(error)
        if isinstance(job, Triage):
            return self._settle(job, result)
        if result.lost and not (isinstance(job, Fuzz) and job.numbers):
            self._queue.append(job)
        if isinstance(job, Fuzz):
            self._schedule.account(job, result)
            for sighting in result.sightings.values():
                self._index.sight(sighting)
                self._met.add(sighting.group)
            for origin, program in result.keep:
                self._seeds.add(program, origin)
        is_news = isinstance(job, Recheck) and self._settle_recheck(job, result)
        return result.finding.id if is_news and result.finding else None

    def _settle(self, job: Triage, result: JobResult) -> str | None:
        if result.finding is None:
            return None
        finding: Finding | None = result.finding
        if finding is not None and not finding.script and finding.version != job.example.version:
            finding = None  # it waited through an upgrade, which fixed it
        if finding is not None and finding.outcome is Outcome.UNCONFIRMED:
            correction = Tally()
            correction.of[self._schedule.versions[job.request]].update(
                {("subject", "", "fail"): -1, ("subject", "", "error"): 1}
            )
            self._count(correction)
            self._gaps.append(
                f"a {finding.kind} in {finding.component} is neither confirmed by its script nor explained"
            )
        news = self._index.settle(job.group, finding, self._tally.total("cpu", "seconds", NO_TARGET), result.change)
        if news and finding is not None and self.options.is_guided:
            self._seeds.add(finding.case.program, f"finding {finding.id}")  # bugs cluster, so its neighbours get a look
        return news

    def _settle_recheck(self, job: Recheck, result: JobResult) -> bool:
        identity, version = job.finding.id, self._schedule.versions[job.request].version
        if result.finding is not None:
            is_new = self._index.file(result.finding, job.request, self._tally.total("cpu", "seconds", NO_TARGET))
            self._index.update(result.finding, job.request)
            return is_new and self._baseline.covering(identity, version) is None
        if result.replay is not None and result.replay.result is Replayed.FIXED and identity not in self._index.fixed:
            held = identity in self._index.findings
            if held:
                self._index.mark_fixed(identity, version)
            if held or self._baseline.covering(identity, version):
                self._now_fixed.append(identity)
                self.listener(Notice(f"fixed in {version}: {identity} {job.finding.kind} in {job.finding.component}"))
        return False

    def _count(self, tally: Tally) -> None:
        self._unsaved.add(tally, meetings=True)
        self._tally.add(tally)
        self._this_run.add(tally)
        self._budget.cpu_spent += tally.total("cpu", "seconds", NO_TARGET)

    def _tick(self) -> None:
        now = time.monotonic()
        if now - self._saved_at > SAVE_COUNTS_EVERY:
            self._save_counts()
        left = None if self.options.seconds is None else max(0.0, self._budget.wall_left)
        lines = tuple(str(feed.status()["summary"]) for feed in self.feeds)
        waiting = sum(group.is_unexplained for group in self._index.groups.values())
        self.listener(
            Progress(self._this_run, now - self._budget.started, left, len(self._index.findings), waiting, lines)
        )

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
