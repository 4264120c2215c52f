"""What every report shows: a campaign's totals, its comparison if it has one, and what fails the job."""

from __future__ import annotations

from collections import Counter
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

from qfuzz.campaign.summary import Summary, summarise
from qfuzz.crashes.finding import Change
from qfuzz.crashes.text import plural, without_local_paths
from qfuzz.oracles.verdict import Kind
from qfuzz.regress.outcome import Comparison, Regression, Workload
from qfuzz.store.database import Store
from qfuzz.store.facts import FIXED_ENTRIES
from qfuzz.store.policy import CLEAN, FAILED, Policy
from qfuzz.store.records import Record


@dataclass(frozen=True)
class Results:
    summary: Summary
    comparison: Comparison | None = None

    @staticmethod
    def load(store: Store, policy: Policy | None = None, *, meetings: bool = False) -> Results:
        """Of the whole campaign, as opposed to one run. `policy` adds to that of the latest run."""
        summary = summarise(store, meetings=meetings)
        fixed = FIXED_ENTRIES.load(store).keys() - {one.finding.id for one in summary.records if not one.fixed_in}
        summary = replace(
            summary, policy=summary.policy.overridden_by(policy or Policy()), now_fixed=tuple(sorted(fixed))
        )
        return Results(summary, Comparison.load(store))

    def fails(self, record: Record) -> bool:
        return record.fails_job(self.summary.policy)

    def label(self, record: Record) -> str:
        return record.status if self.comparison is None else record.change or Change.UNSORTED

    @cached_property
    def records(self) -> list[Record]:
        """Those that fail the job first."""
        order = {str(change): rank for rank, change in enumerate(Change) if self.comparison}
        return sorted(self.summary.records, key=lambda one: (not self.fails(one), order.get(self.label(one), 0)))

    @property
    def regressions(self) -> list[Regression]:
        return self.comparison.regressions if self.comparison else []

    @property
    def workloads(self) -> list[Workload]:
        return self.comparison.workloads if self.comparison else []

    @property
    def failing_without_case(self) -> list[Regression]:
        """A regression counts even where the time ended before its worst case was reduced."""
        return [
            one for one in self.regressions if one.finding is None and not self.summary.policy.excuses(Kind.QUALITY)
        ]

    @property
    def exit_status(self) -> int:
        return FAILED if self.failing_without_case else self.summary.exit_status

    @property
    def headline(self) -> str:
        """Never greener than the exit status."""
        if failing := len(self.summary.failing) + len(self.failing_without_case):
            return (
                plural(failing, "new finding")
                if self.comparison is None
                else f"{plural(failing, 'finding')} introduced"
            )
        if self.summary.gaps:
            return "Inconclusive" if self.exit_status != CLEAN else "Inconclusive, which is allowed"
        bugs = [one for one in self.records if one.finding.kind is not Kind.QUALITY]
        if allowed := sum(one.status not in ("known", "fixed") for one in bugs):
            return f"{plural(allowed, 'new finding')}, allowed"
        if accepted := sum(one.change is Change.INTRODUCED and one.status == "known" for one in bugs):
            return f"{plural(accepted, 'finding')} introduced, and accepted"
        return "Nothing new" if self.comparison is None else "No bug introduced"

    @property
    def breakdown(self) -> str:
        """All findings by their labels, such as "2 new, 5 known"."""
        return (
            ", ".join(f"{count:,} {label}" for label, count in Counter(map(self.label, self.records)).items()) or "none"
        )

    def fit_to_publish(self, text: str) -> str:
        return without_local_paths(text, *self._folders)

    @cached_property
    def _folders(self) -> set[str]:
        return {record.request.folder for record in self.records if record.request.folder}

    def as_json(self) -> dict[str, Any]:
        totals, comparison = self.summary.as_json(), self.comparison
        totals["exit_status"] = self.exit_status
        if comparison is not None:
            for row in totals["findings"]:
                row.setdefault("change", Change.UNSORTED)
            bugs = [row for row in totals["findings"] if row["kind"] != Kind.QUALITY]
            totals |= {
                "old": comparison.old,
                "new": comparison.new,
                **{str(change): [row for row in bugs if row["change"] is change] for change in Change},
                "quality": list(map(asdict, comparison.regressions)),
                "quality_tests": comparison.tests,
                "not_compared": comparison.one_sided,
                "workloads": [row.as_json() for row in comparison.workloads],
            }
        return totals
