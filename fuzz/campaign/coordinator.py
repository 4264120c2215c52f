"""One run of a campaign, from opening its folder and its targets to its summary. It prints nothing."""

from __future__ import annotations

import contextlib
import secrets
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from qfuzz.campaign.acceptance import Acceptance
from qfuzz.campaign.budget import Budget
from qfuzz.campaign.capacity import default_jobs
from qfuzz.campaign.dispatch import Dispatcher, EndedEarly
from qfuzz.campaign.events import Event, Feed, Notice, Ready, Started
from qfuzz.campaign.finding_index import FindingIndex
from qfuzz.campaign.gaps import taken_on_trust, unanswered_subjects, unused_transforms
from qfuzz.campaign.loop import Loop, save_progress
from qfuzz.campaign.methods import MODEL, choose_work, completed
from qfuzz.campaign.options import DEFAULT_TIMEOUT, RunOptions
from qfuzz.campaign.pools.local import LocalPool, Pool
from qfuzz.campaign.references import NO_REFERENCE, default_reference, named_references
from qfuzz.campaign.schedule import Schedule
from qfuzz.campaign.summary import Summary, summarise
from qfuzz.changed.diff import Diff, read_diff
from qfuzz.changed.plan import plan
from qfuzz.crashes.baseline import choose_baseline
from qfuzz.oracles.narrowing import KS
from qfuzz.program.errors import UsageError
from qfuzz.store import facts
from qfuzz.store.corpus import Seeds
from qfuzz.store.database import Store
from qfuzz.store.parts import open_part
from qfuzz.store.policy import Policy
from qfuzz.store.requests import remember_baseline
from qfuzz.store.tally import SAMPLED
from qfuzz.targets.request import TargetRequest, requests_for
from qfuzz.worker.conventions import Advise
from qfuzz.worker.jobs import Describe, Description, Recheck, Trace
from qfuzz.worker.messages import JobSettings

SURVEY_SECONDS = 10.0  # of CPU, to learn which subjects run a diff's code
ADVICE_SECONDS = 30.0  # at most; a compiler that passes its first dozen programs takes no more than those
Descriptions = Mapping[TargetRequest, Description]


class Campaign:
    """With `generate=False` only the feeds give programs.

    Another kind of run overrides `pair_builds`, `begin` and `make_loop`.
    """

    records_reach = True

    def __init__(
        self,
        options: RunOptions,
        listener: Callable[[Event], None] = lambda event: None,
        feeds: Sequence[Feed] = (),
        *,
        generate: bool = True,
        started: float | None = None,
    ) -> None:
        self.options = options = completed(options)
        self.listener, self.feeds = listener, feeds
        shares, self._scope = choose_work(options)
        if MODEL in options.generators and all(feed.name != MODEL for feed in feeds):
            raise UsageError(f"only `qfuzz run` takes --generator {MODEL}")
        self._budget = Budget(options.seconds, options.cpu_seconds, started or time.monotonic())
        self._policy = Policy.parse(
            options.allow + (SAMPLED,) * (self._scope.oracles.on_circuits == KS), options.fail_on
        )
        self._diff = None if options.changed is None else read_diff(options.changed)
        self._requests = requests_for(options.targets, options.passes, options.target_options)
        self._others, self._old = self.pair_builds(self._requests)
        self._shares = shares if generate else {}
        self._baseline_name = options.baseline
        self._acceptance = Acceptance(
            choose_baseline(self._baseline_name), is_shipped=not self._baseline_name, is_comparison=bool(self._others)
        )
        self._cpu_before = 0.0 if started else time.process_time()  # a command counts its own start-up too

    def pair_builds(
        self, requests: Sequence[TargetRequest]
    ) -> tuple[dict[TargetRequest, TargetRequest], frozenset[TargetRequest]]:
        """What `JobSettings` has as `others` and `old`, as far as the user has named it."""
        return named_references(self.options.references, requests), frozenset()

    def begin(self, store: Store) -> None:
        """Writes what the folder must say even if the run ends early."""
        self._policy.save(store)
        remember_baseline(store, self._baseline_name)
        facts.GAPS.save(store, ["the latest run has not ended, or was killed"])
        oracles = self._scope.oracles
        narrowed = (
            f"the latest run judged by {' and '.join(sorted(oracles.names))} alone, and may have passed other faults"
        )
        facts.REMARKS.save(store, [narrowed] * oracles.is_narrowed)
        facts.NOTHING_TO_TEST.save(store, False)
        open_part(store)

    def make_loop(self, dispatcher: Dispatcher, schedule: Schedule, found: Descriptions) -> Loop:
        loop = Loop(dispatcher, schedule, self.feeds, self.listener)
        loop.queue.extend(self._rechecks(schedule))
        return loop

    def stop(self) -> None:
        """Asks for a clean end. A signal handler or another thread may call it."""
        self._budget.is_stopped = True

    def run(self) -> Summary:
        options = self.options
        with Store(options.out, create=True, exclusive=True) as self._store, contextlib.ExitStack() as running:
            store, stored_seed = self._store, facts.SEED.load(self._store)
            seed = next(seed for seed in (options.seed, stored_seed, secrets.randbelow(10**6)) if seed is not None)
            with store.transaction():
                facts.SEED.save(store, seed)
                self.begin(store)
            self.listener(Started(seed, stored_seed is not None))
            index, seeds = FindingIndex(store, self._acceptance, named=self._requests), Seeds(store)
            timeout = options.timeout or DEFAULT_TIMEOUT
            settings = JobSettings(seed, timeout, options.deterministic, guided=options.is_guided, old=self._old)
            settings = replace(settings, scope=self._scope)
            settings = replace(settings, probed=frozenset(self._requests if self.records_reach else ()))
            pool = running.enter_context(contextlib.closing(self._open_pool()))
            self._dispatcher = Dispatcher(store, pool, self._budget, settings, self._cpu_before)
            for feed in self.feeds:
                running.enter_context(contextlib.closing(feed)).start(store, seeds)
            try:
                gaps, now_fixed = self._test(index, seeds)
            except EndedEarly:
                gaps, now_fixed = ["the run ended before its targets were ready; allow more time"], []
            running.close()
            facts.GAPS.save(store, list(dict.fromkeys(gaps)))
            save_progress(self._dispatcher, self.feeds)
            return replace(summarise(store), this_run=self._dispatcher.this_run, now_fixed=tuple(now_fixed))

    def _test(self, index: FindingIndex, seeds: Seeds) -> tuple[list[str], list[str]]:
        """Returns what was left undone, and the ids of the findings that are now fixed."""
        dispatcher, found = self._dispatcher, self._describe_targets()
        index.note_builds()
        self._advise()
        dispatcher.pool.begin(list(dict.fromkeys([*self._requests, *self._others.values()])))
        schedule = Schedule(self._store, self.options, found, self._shares, dispatcher.tally, index, seeds)
        self.listener(Ready(tuple(schedule.versions.values())))
        for request, version in schedule.versions.items():
            if request not in self._others:
                index.expect_listed(*version)
        loop = self.make_loop(dispatcher, schedule, found)
        if self._diff is not None and not self._aim(self._diff, loop):
            facts.NOTHING_TO_TEST.save(self._store, True)
            return loop.gaps, []
        loop.run()
        if loop.now_fixed:
            facts.remember_fixed(self._store, loop.now_fixed, schedule.versions.values())
        return [*loop.gaps, *self._left_undone(found, loop)], loop.now_fixed

    def _open_pool(self) -> Pool:
        if self.options.cluster is None:
            return LocalPool(self.options.jobs or default_jobs())
        from qfuzz.campaign.pools.cluster import ClusterPool

        return ClusterPool(self.options.cluster, self._notify)

    def _notify(self, text: str) -> None:
        self.listener(Notice(text))

    def _remark(self, *lines: str) -> None:
        """For the summary."""
        facts.REMARKS.save(self._store, [*facts.REMARKS.load(self._store), *filter(None, lines)])

    def _describe_targets(self) -> Descriptions:
        """Also settles which build each is compared with."""
        dispatcher, others = self._dispatcher, self._others
        found = dispatcher.ask_each(map(Describe, dict.fromkeys([*self._requests, *others.values()])))
        for request in () if NO_REFERENCE in self.options.references else self._requests:
            # The user's own faults would show on the shipped list's build too, and pass for old ones.
            if request not in others and (self._baseline_name or not request.own_passes):
                reference = default_reference(request, found[request], self._acceptance, dispatcher, self._notify)
                if isinstance(reference, str):
                    self._remark(reference)
                else:
                    others[request], found[reference[0]] = reference
        self._remark(*(found[request].untested for request in self._requests))
        self._acceptance.references = [found[other].build for own, other in others.items() if own not in self._old]
        dispatcher.settings = replace(dispatcher.settings, others=others)
        facts.remember_builds(self._store, (found[request].build for request in self._requests))
        subjects = {
            f"{one.compiler} {one.version}": {**one.skipped, **{subject.name: "" for subject in one.subjects}}
            for one in map(found.__getitem__, self._requests)
        }
        facts.SUBJECTS.save(self._store, facts.SUBJECTS.load(self._store) | subjects)
        return {request: found[request] for request in self._requests}

    def _advise(self) -> None:
        """Says at once, and again in the summary, which contract would suit a user's own compiler."""
        own = [request for request in self._requests if self._shares and request.is_users_code]
        seconds = min(ADVICE_SECONDS, self._budget.left / 3 / max(1, len(own)))
        for result in self._dispatcher.try_each(Advise(request, seconds) for request in own).values():
            self._remark(*result.value or ())
            for line in result.value or ():
                self._notify(line)

    def _rechecks(self, schedule: Schedule) -> Iterator[Recheck]:
        index = schedule.index
        for request, (compiler, version) in schedule.versions.items():
            yield from (Recheck(request, finding) for finding in index.stale(request, version))
            # The shipped baseline is long, and is not the user's to keep up: `replay --known` replays it.
            for entry in index.baseline.of(compiler) if self._shares and self.options.baseline else ():
                if (
                    entry.finding.id not in index.findings
                    and entry.finding.subjects & schedule.subjects[request].keys()
                ):
                    yield Recheck(request, entry.finding)

    def _aim(self, diff: Diff, loop: Loop) -> bool:
        """Narrows the work to the subjects that run the changed code. Says whether there is any to test."""
        usual, seconds = loop.schedule.subjects, min(SURVEY_SECONDS, self._budget.left / 4)
        traces = (Trace(request, diff, tuple(shares), seconds) for request, shares in usual.items())
        aim = plan(diff, self._dispatcher.ask_each(traces), usual)
        self._remark(*aim.notices, *(f"not reached: {line}" for line in aim.unreached))
        loop.gaps += ["no subject was seen to run the changed code"] * aim.reaches_nothing
        loop.schedule.subjects = aim.subjects
        loop.queue = deque(
            job
            for job in loop.queue
            if isinstance(job, Recheck) and job.finding.subjects & aim.subjects.get(job.request, {}).keys()
        )
        return bool(aim.subjects)

    def _left_undone(self, found: Descriptions, loop: Loop) -> Iterator[str]:
        if self._budget.is_stopped and (self._budget.is_limited or self.options.programs):
            yield "the run was stopped before its budget was spent"
        if not self._dispatcher.pool.size:
            yield "the cluster had no worker left"
        tested, tally = {request: found[request] for request in loop.schedule.subjects}, self._dispatcher.this_run
        if self._shares or self.options.passes:
            yield from unanswered_subjects(self.options.passes, tested, tally, self._policy)
        yield from unused_transforms(self.options.transforms, tally, self._policy)
        for feed in self.feeds:
            yield from feed.gaps(tally, len(tested), self._policy)
        if NO_REFERENCE not in self.options.references:
            new = {request: one for request, one in found.items() if request not in self._old}
            new = {request: one for request, one in new.items() if self._baseline_name or not request.own_passes}
            yield from taken_on_trust(new, loop.index, loop.groups_met)
