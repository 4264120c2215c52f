"""What every report shows: a campaign's totals, its comparison if it has one, and what fails the job."""

from __future__ import annotations

from collections import Counter
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

from qfuzz.campaign.records import Record
from qfuzz.campaign.store import Store
from qfuzz.campaign.summary import Summary, summarise
from qfuzz.crashes.text import plural
from qfuzz.oracles.verdict import ADVISORY, Kind
from qfuzz.regress.baselining import fixed_entries
from qfuzz.regress.outcome import Change, Comparison, Regression


@dataclass(frozen=True)
class Results:
    summary: Summary
    fail_on: tuple[str, ...] = ()
    comparison: Comparison | None = None

    @staticmethod
    def load(store: Store, fail_on: tuple[str, ...] = (), *, meetings: bool = False) -> Results:
        """Of the whole campaign, as opposed to one run."""
        summary = summarise(store, meetings=meetings)
        fixed = fixed_entries(store).keys() - {one.finding.id for one in summary.records if not one.fixed_in}
        summary = replace(summary, this_run=summary.tally, now_fixed=tuple(sorted(fixed)))
        return Results(summary, fail_on, Comparison.load(store))

    def fails(self, record: Record) -> bool:
        """A comparison fails only for what the new version brought, and on request for what was not triaged."""
        is_excused = self.comparison is not None and self.label(record) is not Change.INTRODUCED
        return record.fails_job(self.fail_on) and (not is_excused or record.status == "untriaged")

    def label(self, record: Record) -> str:
        return record.status if self.comparison is None else self.comparison.change_of(record.finding.id)

    @cached_property
    def records(self) -> list[Record]:
        """Those that fail the job first."""
        order = {str(change): rank for rank, change in enumerate(Change) if self.comparison}
        return sorted(self.summary.records, key=lambda one: (not self.fails(one), order.get(self.label(one), 0)))

    @property
    def regressions(self) -> list[Regression]:
        return self.comparison.regressions if self.comparison else []

    @property
    def failing_without_case(self) -> list[Regression]:
        """A regression counts even where the time ended before its worst case was reduced."""
        return [one for one in self.regressions if one.finding is None and Kind.QUALITY in self.fail_on]

    @property
    def exit_status(self) -> int:
        if not self.summary.checked_anything:
            return 2
        return int(any(map(self.fails, self.records)) or bool(self.failing_without_case))

    @property
    def headline(self) -> str:
        if self.exit_status == 2:
            return "Nothing was checked"
        failing = sum(map(self.fails, self.records)) + len(self.failing_without_case)
        if self.comparison is not None:
            return f"{plural(failing, 'finding')} introduced" if failing else "No bug introduced"
        return plural(failing, "new finding") if failing else "Nothing new"

    @property
    def breakdown(self) -> str:
        """All findings by their labels, such as "2 new, 5 known, 1 advisory"."""
        labels = Counter(self.label(one) for one in self.records if one.finding.kind not in ADVISORY)
        advisory = len(self.records) - labels.total()
        parts = [f"{count:,} {label}" for label, count in labels.items()] + [f"{advisory:,} advisory"] * bool(advisory)
        return ", ".join(parts) or "none"

    def as_json(self) -> dict[str, Any]:
        totals, comparison = self.summary.as_json(), self.comparison
        if comparison is not None:
            for row in totals["findings"]:
                row["change"] = comparison.change_of(row["id"])
            bugs = [row for row in totals["findings"] if row["kind"] != Kind.QUALITY]
            totals |= {
                "old": comparison.old,
                "new": comparison.new,
                **{str(change): [row for row in bugs if row["change"] is change] for change in Change},
                "quality": list(map(asdict, comparison.regressions)),
                "quality_tests": comparison.tests,
                "not_compared": comparison.one_sided,
            }
        return totals
