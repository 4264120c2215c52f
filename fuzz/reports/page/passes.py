"""The page's tables of passes: every subject of each version, whether or not it was tried."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from qfuzz.program.features import Feature
from qfuzz.reports.tables import meetings_of
from qfuzz.store.records import Record
from qfuzz.store.tally import Counts, Row, Tally, Version, total

MOST_REASONS = 20


@dataclass(frozen=True)
class PassRow:
    name: str
    counts: Row
    findings: int
    note: str  # why it has no checks


@dataclass(frozen=True)
class TargetView:
    name: str
    rows: list[PassRow]
    total: Row
    features: list[str]  # those that any of its passes has met
    meetings: dict[str, Counter[str]]
    reasons: list[tuple[str, str, float]]  # the commonest, each with its verdict and checks


def target_views(
    tally: Tally, records: Sequence[Record], subjects: Mapping[str, Mapping[str, str]]
) -> list[TargetView]:
    """`subjects` is `facts.SUBJECTS`. Each finding counts in one row: that of its version and component."""
    blamed: dict[Version, Counter[str]] = {version: Counter() for version in tally.versions}
    for finding in (record.finding for record in records):
        blamed.setdefault(Version(finding.compiler, finding.version), Counter())[finding.component] += 1
    return [
        _view(" ".join(version), tally.of.get(version, Counts()), blamed[version], subjects.get(" ".join(version), {}))
        for version in sorted(blamed)
    ]


def _view(name: str, counts: Counts, blamed: Counter[str], subjects: Mapping[str, str]) -> TargetView:
    def row_of(subject: str) -> PassRow:
        row = counts.subject.get(subject, Row())
        if row.checks or row.attempts:
            note = "" if row.checks else "took none of the programs"
        elif subjects.get(subject):
            note = f"skipped: {subjects[subject]}"
        else:
            note = "runs inside other subjects" if blamed[subject] and subject not in subjects else "never tried"
        return PassRow(subject, row, blamed[subject], note)

    meetings = meetings_of(counts)
    met = set[str]().union(*meetings.values())
    reasons = [
        (verdict, reason, checks)
        for verdict, by_reason in (("refused", counts.refused), ("undecided", counts.undecided))
        for reason, checks in sorted(by_reason.items())
        if reason
    ]
    return TargetView(
        name,
        list(map(row_of, sorted({*counts.subject, *subjects, *blamed} - {""}, key=str.casefold))),
        total(counts.subject.values()),
        [str(feature) for feature in Feature if feature in met],
        meetings,
        sorted(reasons, key=lambda reason: -reason[2])[:MOST_REASONS],
    )
