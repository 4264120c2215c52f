"""Jobs that bring their own code to a campaign's worker."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING

from qfuzz.campaign.activities import Activity, activities
from qfuzz.campaign.clusters import Knowledge
from qfuzz.campaign.jobs import Fuzz, Job, Report, Terms
from qfuzz.campaign.pool import Pool

if TYPE_CHECKING:
    from qfuzz.campaign.bench import Bench
    from qfuzz.campaign.shift import Shift

_CARRIER = "errand"


class Errand(ABC):
    @abstractmethod
    def run(self, bench: Bench, terms: Terms, report: Report) -> None: ...


@dataclass(frozen=True)
class _Carrier(Fuzz):
    """A worker runs only activities, so an errand travels as one program of an activity of its own."""

    errand: Job | None = None

    def __setstate__(self, state: dict[str, object]) -> None:
        """Unpickling teaches the worker that activity."""
        vars(self).update(state)
        activities().setdefault(_CARRIER, Activity(_CARRIER, "", 0.0, _run_carried))


def _run_carried(shift: Shift, number: int) -> None:
    assert isinstance(shift.job, _Carrier) and isinstance(shift.job.errand, Errand)
    shift.report.programs = 0
    shift.job.errand.run(shift.bench, shift.terms, shift.report)


class ErrandPool:
    """A pool that also takes errands."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool

    @property
    def free(self) -> int:
        return self._pool.free

    def submit(self, job: Job, terms: Terms) -> None:
        if isinstance(job, Errand):
            job = _Carrier(job.request, _CARRIER, range(1), {}, Knowledge(), errand=job)
        self._pool.submit(job, terms)

    def collect(self, patience: float) -> list[tuple[Job, Report]]:
        ended = []
        for job, report in self._pool.collect(patience):
            if isinstance(job, _Carrier) and job.errand is not None:
                job = job.errand
                for counts in report.tally.of.values():
                    for metric in ("programs", "seconds"):
                        counts.pop(("generator", _CARRIER, metric), None)
            ended.append((job, report))
        return ended

    def close(self) -> None:
        self._pool.close()
