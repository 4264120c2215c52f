"""Decides when a worker triages instead of fuzzing, so that triage keeps to its share and still ends in time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from qfuzz.campaign.budget import Budget
from qfuzz.campaign.finding_index import FindingIndex
from qfuzz.crashes.finding import Change
from qfuzz.oracles.verdict import WRONG_MEANING, Kind
from qfuzz.store.groups import FailureGroup
from qfuzz.store.tally import Tally, Version
from qfuzz.targets.request import TargetRequest
from qfuzz.worker.messages import Job, JobResult, JobSettings
from qfuzz.worker.runner import USUAL_TRIAGE_SECONDS
from qfuzz.worker.sorting import Triage

SHARE_FOR_UNEXPLAINED = 0.5  # of the run's CPU: failures unlike any finding so far
SHARE_FOR_FIRST_LOOKS = 0.35  # failures that pass for old ones, of which there is no finding yet
SHARE_FOR_REPEATS = 0.15  # further examples, which may hide another bug
SHARE_FOR_HANGS = 0.05  # beside those, since each takes the whole time limit to confirm
SHORTEST_REDUCTION, REDUCTION_SECONDS = 0.15, 8.0
# Where a run cannot afford the default timeout, a small case hangs once it has taken both of these.
SHORTEST_TIMEOUT, TIMES_THE_USUAL = 4.0, 1000
MOST_SETBACKS = 3
# Each triage costs a worker its warm host, so failures are gathered for a while and then triaged together.
LONGEST_PAUSE, PAUSE_SHARE = 8.0, 0.1  # CPU seconds of each worker, and a share of the run so far


class TriageQueue:
    """`may_hurry` lets a short run settle a hang in less than the timeout, unless the user has stated that."""

    def __init__(
        self,
        index: FindingIndex,
        settings: JobSettings,
        versions: Mapping[TargetRequest, Version],
        budget: Budget,
        tally: Tally,
        may_hurry: bool,
    ) -> None:
        self.index, self.settings, self.versions, self.budget, self.tally = index, settings, versions, budget, tally
        self._may_hurry = may_hurry
        self._running: set[str] = set()
        self._setbacks: Counter[str] = Counter()
        self._triage_seconds = self._hang_seconds = self._all_seconds = self._paused_until = 0.0
        self._is_in_burst = False

    @property
    def needs_the_rest(self) -> bool:
        """Whether what is left of the run must go to the failures that it has met, so that none stays unexplained."""
        owed = list(self._waiting(self.index.unexplained))
        backlog = sum(map(self._expected_seconds, owed)) / self.budget.workers
        return self.budget.is_closing or (bool(owed) and self.budget.left < 1.5 * backlog + 3)

    def next_job(self, nothing_else: bool) -> Triage | None:
        if self._all_seconds < self._paused_until and not (nothing_else or self.settings.deterministic):
            return None
        # One example of a family at a time: the others may turn out to be the same bug.
        busy = {self.index.groups[identity].family for identity in self._running}
        due = sorted((one for one in self._due(nothing_else) if one.family not in busy), key=promise)
        if (group := next((one for one in due if self._can_run(one, nothing_else)), None)) is None:
            if self._is_in_burst and not self._running:
                pause = min(LONGEST_PAUSE * self.budget.workers, PAUSE_SHARE * self._all_seconds)
                self._is_in_burst, self._paused_until = False, self._all_seconds + pause
            return None
        self._is_in_burst = True
        example, timeout = group.whole_example(), self._timeout_for(group)
        self._running.add(group.id)
        self._hang_seconds += timeout * (example.kind is Kind.HANG)
        spare = self.budget.left - timeout * (example.kind is Kind.HANG)
        seconds = min(REDUCTION_SECONDS, max(spare / 3, SHORTEST_REDUCTION))
        return Triage(
            group.request,
            group.id,
            example,
            tuple(self.index.known(*self.versions[group.request])),
            float("inf") if self.settings.deterministic else seconds,
            timeout,
            timeout < self.settings.timeout and seconds < REDUCTION_SECONDS,
            group.change,
            tuple(self.index.known_changes(example.compiler, group.change) if group.change else ()),
        )

    def _waiting(self, identities: Iterable[str]) -> Iterator[FailureGroup]:
        for group in filter(None, map(self.index.waiting.get, identities)):
            if self._setbacks.get(group.id, 0) < MOST_SETBACKS and group.request in self.versions:
                yield group

    def _due(self, nothing_else: bool) -> Iterator[FailureGroup]:
        has_time = self.budget.left >= 3
        unexplained = nothing_else or self._within(SHARE_FOR_UNEXPLAINED)
        first_looks = has_time and (nothing_else or self._within(SHARE_FOR_FIRST_LOOKS))
        repeats = has_time and not nothing_else and self._within(SHARE_FOR_REPEATS)

        def is_due(group: FailureGroup) -> bool:
            if group.is_unexplained:
                return unexplained or _is_hang(group)
            return first_looks if group.triages == 0 and group.finding not in self.index.findings else repeats

        candidates = self.index.waiting.values() if first_looks else self._waiting(self.index.unexplained)
        return self._waiting(group.id for group in candidates if is_due(group))

    def _can_run(self, group: FailureGroup, nothing_else: bool) -> bool:
        if not _is_hang(group):
            return group.is_unexplained or self.budget.left > 0.5
        whole_run = self.budget.length * self.budget.workers if self.budget.is_limited else self._all_seconds
        is_affordable = self._hang_seconds + self._timeout_for(group) <= SHARE_FOR_HANGS * whole_run
        if group.is_unexplained:  # it may be merely slow, which soon shows
            return self.budget.left > 1.5
        has_time = self.budget.left > self._expected_seconds(group)
        return has_time and (
            is_affordable or self.settings.deterministic or (nothing_else and not self.budget.is_limited)
        )

    def _expected_seconds(self, group: FailureGroup) -> float:
        return USUAL_TRIAGE_SECONDS + (self._timeout_for(group) + 3) * _is_hang(group)

    def _timeout_for(self, group: FailureGroup) -> float:
        if not (self._may_hurry and _is_hang(group) and group.is_unexplained):
            return self.settings.timeout
        assert group.example is not None
        subjects = self.tally.of[self.versions[group.request]].subject
        rows = (subjects[step.name] for step in group.example.case.settings.steps)
        usual = sum((row.charged - row.hung) / max(1, row.checks) for row in rows)
        allowance = SHARE_FOR_HANGS * self.budget.length * self.budget.workers - self._hang_seconds
        affordable = min(allowance, self.budget.left / 3)
        return min(self.settings.timeout, round(max(SHORTEST_TIMEOUT, TIMES_THE_USUAL * usual, affordable), 0))

    def _within(self, share: float) -> bool:
        expected = self._triage_seconds + USUAL_TRIAGE_SECONDS * len(self._running)
        return self.settings.deterministic or expected <= share * self._all_seconds

    def account(self, job: Job[Any], result: JobResult[Any]) -> None:
        self._all_seconds += result.seconds
        if isinstance(job, Triage):
            self._running.discard(job.group)
            if job.example.kind is Kind.HANG:
                self._hang_seconds += result.seconds - job.timeout
            else:
                self._triage_seconds += result.seconds
            # An example that kills its worker, or qfuzz's own triage, stays untriaged and is not tried for ever.
            self._setbacks[job.group] += result.value is None


def promise(group: FailureGroup) -> tuple[object, ...]:
    """Lower goes first."""
    assert group.example is not None
    steps, is_news = len(group.example.case.settings.steps), group.change is Change.INTRODUCED
    is_loud = group.example.kind not in WRONG_MEANING
    return not group.is_unexplained, not is_news, group.triages, _is_hang(group), is_loud, steps, group.id


def _is_hang(group: FailureGroup) -> bool:
    return group.example is not None and group.example.kind is Kind.HANG
