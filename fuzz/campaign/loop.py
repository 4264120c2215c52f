"""The work of a run: chooses each next job, and files what comes back."""

from __future__ import annotations

import contextlib
import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

from qfuzz.campaign.dispatch import Dispatcher
from qfuzz.campaign.events import Event, Feed, Found, GivenCase, Notice, Progress
from qfuzz.campaign.methods import MODEL
from qfuzz.campaign.pools.local import Ended
from qfuzz.campaign.schedule import Schedule
from qfuzz.campaign.triage_queue import TriageQueue
from qfuzz.crashes.finding import Outcome
from qfuzz.crashes.triage.replay import Replayed
from qfuzz.store import facts
from qfuzz.store.errors import save_error
from qfuzz.store.policy import Policy
from qfuzz.store.reached import Reached
from qfuzz.store.records import find_record
from qfuzz.store.tally import Tally
from qfuzz.worker.jobs import Fuzz, Recheck, Rechecked
from qfuzz.worker.messages import Fuzzed, Job, JobResult
from qfuzz.worker.sorting import Triage, Triaged

ROUND = 8  # jobs of a deterministic run whose results are taken together, in order
SAVE_COUNTS_EVERY = 2.0
SAVE_MEETINGS_EVERY = 30.0  # they are most of the rows, and only one table of the page shows them
OVERTIME = 0.3  # seconds for the jobs to hand in what they have


class Loop:
    """Another kind of run overrides `run`, `next_job` and `apply`. The jobs in `queue` go before generated ones."""

    def __init__(
        self, dispatcher: Dispatcher, schedule: Schedule, feeds: Sequence[Feed], listener: Callable[[Event], None]
    ) -> None:
        self.dispatcher, self.schedule, self.feeds, self.listener = dispatcher, schedule, feeds, listener
        self.store, self.budget, self.index = dispatcher.store, dispatcher.budget, schedule.index
        self.options = schedule.options
        self.queue: deque[Job[Any]] = deque()
        self.now_fixed: list[str] = []
        self.gaps: list[str] = []
        self.groups_met: set[str] = set()
        may_hurry = self.options.timeout is None
        self._triage = TriageQueue(
            self.index, dispatcher.settings, schedule.versions, self.budget, dispatcher.tally, may_hurry
        )
        self._reached = Reached(self.store)
        self._saved_at, self._saved_meetings_at = 0.0, time.monotonic()
        self._generates = bool(schedule.shares) or MODEL in self.options.generators

    def run(self) -> None:
        dispatcher, budget, policy = self.dispatcher, self.budget, Policy.load(self.store)
        while budget.wall_left > -OVERTIME and budget.cpu_left > 0 and not budget.is_stopped:
            self._poll_feeds()
            had_room = dispatcher.pool.free > 0
            if self.options.deterministic:
                ended = self._run_round()
            else:
                while dispatcher.pool.free and not budget.is_spent and (job := self.next_job()) is not None:
                    dispatcher.submit(job)
                ended = dispatcher.collect()
            with self.store.transaction() if ended else contextlib.nullcontext():
                found = [self.apply(job, result) for job, result in ended]
            for record in (find_record(self.store, identity) for identity in filter(None, found)):
                self.listener(Found(record, record.fails_job(policy)))
            self._tick()
            is_open = self.schedule.programs_left != 0 and not budget.is_closing
            more_may_come = (is_open or not self._generates) and not all(feed.exhausted for feed in self.feeds)
            if had_room and not (ended or dispatcher.running or self.queue or more_may_come):
                break

    def next_job(self) -> Job[Any] | None:
        # Programs that the user gave are the work itself, so only generated ones give way to the closing triage.
        is_closing = self._generates and self._triage.needs_the_rest
        if is_closing and self.budget.is_closing:
            self.queue.clear()
        if self.queue and isinstance(self.queue[0], Recheck) and not is_closing:
            return self.queue.popleft()
        fuzz_is_done = is_closing or (not self.queue and (self.schedule.programs_left == 0 or not self.schedule.shares))
        if (triage := self._triage.next_job(fuzz_is_done)) is not None or is_closing:
            return triage
        return self.queue.popleft() if self.queue else self.schedule.next_job(self.budget.workers)

    def _run_round(self) -> list[Ended]:
        """Plans some jobs before seeing any result, so that the outcome does not depend on which ends first."""
        planned = [job for _ in range(ROUND) if (job := self.next_job()) is not None]
        waiting, results = deque(planned), dict[int, JobResult[Any]]()
        while len(results) < len(planned) and not self.budget.is_spent:
            while waiting and self.dispatcher.pool.free:
                self.dispatcher.submit(waiting.popleft())
            results.update((id(job), result) for job, result in self.dispatcher.collect())
            self._tick()
        return [(job, results[id(job)]) for job in planned if id(job) in results]

    def _poll_feeds(self) -> None:
        for feed in self.feeds if len(self.queue) < 100 else ():
            for origin, program in feed.poll():
                if self._generates and not self.schedule.shares and self.schedule.programs_left is not None:
                    if not self.schedule.programs_left:
                        return
                    self.schedule.programs_left -= 1
                if isinstance(program, GivenCase):
                    self.queue.extend(self.schedule.jobs_for_case(feed.name, origin, *program))
                    continue
                if feed.joins_corpus:
                    self.schedule.seeds.add(program, origin)
                self.queue.extend(self.schedule.jobs_for(feed.name, origin, program, feed.repeats))

    def apply(self, job: Job[Any], result: JobResult[Any]) -> str | None:
        """Returns the id of the result's finding, if that is news."""
        self.dispatcher.count(result.tally)
        self._triage.account(job, result)
        self._reached.add(result.reached)
        for error in result.internal_errors.values():
            save_error(self.store, error)
        if result.lost and not (isinstance(job, Triage) or (isinstance(job, Fuzz) and job.numbers)):
            self.queue.append(job)
        if isinstance(job, Fuzz):
            self.schedule.account(job, result)
            self._file_fuzzed(result.value or Fuzzed())
        elif isinstance(job, Triage) and result.value:
            return self._file_triaged(job, result.value)
        elif isinstance(job, Recheck) and result.value:
            return self._file_rechecked(job, result.value)
        return None

    def _file_fuzzed(self, fuzzed: Fuzzed) -> None:
        for sighting in fuzzed.sightings.values():
            self.index.sight(sighting)
            self.groups_met.add(sighting.group)
        for origin, program in fuzzed.keep:
            self.schedule.seeds.add(program, origin)

    def _file_triaged(self, job: Triage, triaged: Triaged) -> str | None:
        finding, change = triaged
        if not finding.script and finding.version != job.example.version:  # it waited through an upgrade that fixed it
            return self.index.settle(job.group, None, self.dispatcher.tally.cpu_seconds, change)
        if finding.outcome is Outcome.UNCONFIRMED:
            correction = Tally()
            row = correction.of[self.schedule.versions[job.request]].subject[""]
            row["fail"], row["error"] = -1, 1
            self.dispatcher.count(correction)
            self.gaps.append(
                f"a {finding.kind} in {finding.component} is neither confirmed by its script nor explained"
            )
        news = self.index.settle(job.group, finding, self.dispatcher.tally.cpu_seconds, change)
        if news and self.options.is_guided:  # one bug often has neighbours
            self.schedule.seeds.add(finding.case.program, f"finding {finding.id}")
        return news

    def _file_rechecked(self, job: Recheck, rechecked: Rechecked) -> str | None:
        identity, version = job.finding.id, self.schedule.versions[job.request].version
        is_listed, is_held = self.index.baseline.covering(identity, version), identity in self.index.findings
        if rechecked.finding is not None:
            is_new = self.index.file(rechecked.finding, job.request, self.dispatcher.tally.cpu_seconds)
            self.index.update(rechecked.finding, job.request)
            return identity if is_new and not is_listed else None
        if rechecked.outcome is Replayed.FIXED and identity not in self.index.fixed and (is_held or is_listed):
            if is_held:
                self.index.mark_fixed(identity, version)
            self.now_fixed.append(identity)
            self.listener(Notice(f"fixed in {version}: {identity} {job.finding.kind} in {job.finding.component}"))
        return None

    def _tick(self) -> None:
        if (now := time.monotonic()) - self._saved_at > SAVE_COUNTS_EVERY:
            if meetings := now - self._saved_meetings_at > SAVE_MEETINGS_EVERY:
                self._saved_meetings_at = now
            save_progress(self.dispatcher, self.feeds, meetings=meetings)
            self._saved_at = time.monotonic()
        elapsed = time.monotonic() - self.budget.started
        left = None if self.options.seconds is None else max(0.0, self.budget.wall_left)
        lines = tuple(feed.status().summary for feed in self.feeds)
        waiting = len(self.index.unexplained)
        self.listener(Progress(self.dispatcher.this_run, elapsed, left, len(self.index.findings), waiting, lines))


def save_progress(dispatcher: Dispatcher, feeds: Sequence[Feed], *, meetings: bool = True) -> None:
    with dispatcher.store.transaction():
        dispatcher.save_counts(meetings=meetings)
        for feed in feeds:
            facts.remember_feed(dispatcher.store, feed.name, feed.status())
