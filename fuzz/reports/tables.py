"""A campaign's counters, regrouped for reports in one pass over them."""

from __future__ import annotations

from collections import Counter, defaultdict

from qfuzz.store.tally import VERDICTS, Tally, Version

Row = defaultdict[str, float]  # by metric


def new_row() -> Row:
    return defaultdict(float)


def rows_on(tally: Tally, axis: str, version: Version | None = None) -> dict[str, Row]:
    """By name, in order; of one version, or summed over all. Each row also has its `checks`."""
    rows: defaultdict[str, Row] = defaultdict(new_row)
    for counts in tally.of.values() if version is None else [tally.of[version]]:
        for (its_axis, name, metric), value in counts.items():
            if its_axis == axis and name:
                rows[name][metric] += value
                rows[name]["checks"] += value if metric in VERDICTS else 0
    return dict(sorted(rows.items(), key=lambda item: item[0].casefold()))


def meetings_of(tally: Tally, version: Version) -> dict[str, Counter[str]]:
    """For each subject, its checks by the features of their programs."""
    met: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for name, row in rows_on(tally, "meeting", version).items():
        subject, _, feature = name.rpartition("|")
        met[subject][feature] = round(row["checks"])
    return met
