"""Decides when a worker triages instead of fuzzing, so that triage keeps to its share of the CPU."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

from qfuzz.campaign.jobs import Job, Report, Terms, Triage
from qfuzz.campaign.ledger import Cluster, Ledger
from qfuzz.campaign.tally import Version
from qfuzz.oracles.verdict import Kind
from qfuzz.targets.request import TargetRequest

SHARE_FOR_UNEXPLAINED = 0.5  # of the run's CPU: failures unlike any finding so far
SHARE_FOR_REPEATS = 0.15  # further examples, which may hide another bug
SHARE_FOR_HANGS = 0.15  # each takes the whole time limit to confirm
REDUCTION_SECONDS = 8.0
USUAL_SECONDS = 1.5


class TriageQueue:
    def __init__(self, ledger: Ledger, terms: Terms, versions: Mapping[TargetRequest, Version]) -> None:
        self.ledger, self.terms, self.versions = ledger, terms, versions
        self._running: set[str] = set()
        self._losses: Counter[str] = Counter()
        self._triage_seconds = self._hang_seconds = self._all_seconds = 0.0

    def next_job(self, seconds_left: float, workers: int, nothing_else: bool) -> Triage | None:
        # One example of a family at a time: the others may turn out to be the same bug.
        busy = {self.ledger.clusters[identity].family for identity in self._running}
        waiting = [
            cluster
            for cluster in self.ledger.waiting()
            if cluster.family not in busy and self._can_run(cluster, seconds_left, workers, nothing_else)
        ]
        if not waiting:
            return None
        cluster = waiting[0]
        if cluster.is_unexplained:
            backlog = USUAL_SECONDS * sum(other.is_unexplained for other in waiting) / workers
            is_due = nothing_else or seconds_left < 2 * backlog + 3 or self._within(SHARE_FOR_UNEXPLAINED)
        else:
            is_due = self._within(SHARE_FOR_REPEATS) and seconds_left > 3 and not nothing_else
        if not is_due:
            return None
        assert cluster.example is not None
        self._running.add(cluster.id)
        self._hang_seconds += self.terms.timeout * (cluster.example.kind is Kind.HANG)
        seconds = float("inf") if self.terms.deterministic else min(REDUCTION_SECONDS, seconds_left / 3)
        return Triage(
            cluster.request, cluster.id, cluster.example, tuple(self.ledger.known(cluster.example.compiler)), seconds
        )

    def _can_run(self, cluster: Cluster, seconds_left: float, workers: int, nothing_else: bool) -> bool:
        assert cluster.example is not None
        if cluster.request not in self.versions:
            return False
        if cluster.example.kind is not Kind.HANG:
            return seconds_left > 0.5
        whole_run = self._all_seconds + (seconds_left * workers if seconds_left < float("inf") else 0)
        is_affordable = self._hang_seconds + self.terms.timeout <= SHARE_FOR_HANGS * whole_run
        has_time = seconds_left > 1.5 * self.terms.timeout + REDUCTION_SECONDS
        return has_time and (is_affordable or nothing_else or self.terms.deterministic)

    def _within(self, share: float) -> bool:
        expected = self._triage_seconds + USUAL_SECONDS * len(self._running)
        return self.terms.deterministic or expected <= share * self._all_seconds

    def may_retry(self, job: Triage) -> bool:
        """After its worker died. An example that kills workers again and again is given up."""
        self._losses[job.cluster] += 1
        return self._losses[job.cluster] < 3

    def account(self, job: Job, report: Report) -> None:
        self._all_seconds += report.seconds
        if isinstance(job, Triage):
            self._running.discard(job.cluster)
            self._triage_seconds += report.seconds
            self._hang_seconds += (report.seconds - self.terms.timeout) * (job.example.kind is Kind.HANG)
