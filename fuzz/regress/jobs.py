"""What a comparison asks of its workers. Their code is loaded late, since only workers need the oracles."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from qfuzz.campaign.jobs import Fuzz, Recheck, Report, Sighting, Terms, Triage
from qfuzz.crashes.finding import Finding
from qfuzz.regress.errands import Errand
from qfuzz.regress.outcome import Change, Metric, Regression
from qfuzz.targets.request import TargetRequest

if TYPE_CHECKING:
    from qfuzz.campaign.bench import Bench


@dataclass(frozen=True, kw_only=True)
class FuzzBoth(Fuzz, Errand):
    """`request` is the new version. `changes` says what each finding so far turned out to be."""

    old: TargetRequest
    changes: Mapping[str, Change]

    def run(self, bench: Bench, terms: Terms, report: Report) -> None:
        from qfuzz.regress.pairing import fuzz_both

        fuzz_both(bench, self, terms, report)


@dataclass(frozen=True, kw_only=True)
class TriageAndSort(Triage, Errand):
    """The report's `replay` says how the finding fares on the `other` version."""

    other: TargetRequest

    def run(self, bench: Bench, terms: Terms, report: Report) -> None:
        from qfuzz.regress.sorting import triage_and_sort

        triage_and_sort(bench, self, terms, report)


@dataclass(frozen=True, kw_only=True)
class ReduceWorst(Recheck, Errand):
    """`finding` holds a regression's worst case. The `spare` ones serve where that does not recur."""

    old: TargetRequest
    regression: Regression
    spare: tuple[Finding, ...]
    seconds: float

    def run(self, bench: Bench, terms: Terms, report: Report) -> None:
        from qfuzz.regress.worst_case import reduce_worst

        report.finding = reduce_worst(bench.target(self.old), bench.target(self.request), self, terms.timeout)


@dataclass
class OneSided(Sighting):
    """Failures of cases that the other version handles."""


@dataclass(kw_only=True)
class WorstCase(Sighting):
    """Of one job: the pair in which the new version fell furthest behind."""

    subject: str
    metric: Metric
    gap: float
