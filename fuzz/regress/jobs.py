"""What a comparison asks of its workers. Their code is loaded late, since only workers need the oracles."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from qfuzz.crashes.finding import Finding
from qfuzz.regress.outcome import Metric, Regression
from qfuzz.targets.request import TargetRequest
from qfuzz.worker.messages import Fuzz, JobResult, JobSettings, Recheck, SelfRunning, Sighting

if TYPE_CHECKING:
    from qfuzz.worker.session import WorkerSession


@dataclass(frozen=True, kw_only=True)
class FuzzBoth(Fuzz, SelfRunning):
    """`request` is the new version."""

    old: TargetRequest

    def run(self, session: WorkerSession, settings: JobSettings, result: JobResult) -> None:
        from qfuzz.regress.pairing import fuzz_both

        fuzz_both(session, self, settings, result)


@dataclass(frozen=True, kw_only=True)
class ReduceWorst(Recheck, SelfRunning):
    """`finding` holds a regression's worst case. The `spare` ones serve where that does not recur."""

    old: TargetRequest
    regression: Regression
    spare: tuple[Finding, ...]
    seconds: float

    def run(self, session: WorkerSession, settings: JobSettings, result: JobResult) -> None:
        from qfuzz.regress.worst_case import reduce_worst

        result.finding = reduce_worst(session.target(self.old), session.target(self.request), self, settings.timeout)


@dataclass(kw_only=True)
class WorstCase(Sighting):
    """Of one job: the pair in which the new version fell furthest behind."""

    subject: str
    metric: Metric
    gap: float
