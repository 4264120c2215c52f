"""A campaign's counters, arranged for reports."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping

from qfuzz.store.origins import GENERATOR, ORACLE, TRANSFORM
from qfuzz.store.tally import Counts, Row

YIELD_HEADINGS = {GENERATOR: "generator", TRANSFORM: "transformation", ORACLE: "oracle"}


def by_name(rows: Mapping[str, Row]) -> dict[str, Row]:
    """In order, and without the row that has no name."""
    return {name: rows[name] for name in sorted(filter(None, rows), key=str.casefold)}


def meetings_of(counts: Counts) -> dict[str, Counter[str]]:
    """For each subject, its checks by the features of their programs."""
    met: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for name, checks in counts.meeting.items():
        subject, _, feature = name.rpartition("|")
        met[subject][feature] = round(checks)
    return met
