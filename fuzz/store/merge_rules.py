"""Makes one row of the rows that several campaigns hold for a finding or failure group. No rule goes by their order."""

from __future__ import annotations

import json
from collections.abc import Collection, Sequence
from typing import Any, TypeAlias

from packaging.version import InvalidVersion, Version

from qfuzz.crashes.finding import decode_finding
from qfuzz.store.findings import rank

Row: TypeAlias = dict[str, Any]  # by column

_GRAVEST_FIRST = ("introduced", "unsorted", None, "unchanged", "fixed")
_FIRMEST_MARK_FIRST = ("known", "not-a-bug", None)


def _release(version: str) -> Version:
    """Builds of one release have no order, so only time tells which came later."""
    try:
        return Version(Version(version).base_version)
    except InvalidVersion:
        return Version("0")


def _failed_in(row: Row) -> Version:
    return _release(json.loads(row["data"])["version"])


def _outlasts(fix: Row, failure: Row) -> bool:
    is_later = fix["fixed_at"] is not None and fix["fixed_at"] > failure["failed_at"]
    return is_later and _release(fix["fixed_in"]) >= _failed_in(failure)


def joined_finding(rows: Sequence[Row]) -> Row:
    """It is fixed only if some campaign found it so after every failure, and in a release that is no older."""
    fixes, failures = [row for row in rows if row["fixed_in"]], [row for row in rows if not row["fixed_in"]]
    lasting = [fix for fix in fixes if all(_outlasts(fix, failure) for failure in failures)]
    fix = max(lasting, key=lambda row: (row["fixed_at"] or 0, row["fixed_in"]), default=None)
    # An example that a fix has mended would replay as fixed, and hide that the bug is back.
    unmended = [failure for failure in failures if not any(_outlasts(fix, failure) for fix in fixes)]
    first = min(rows, key=lambda row: (row["found_at"], row["found_after"]))
    decided = min(rows, key=lambda row: (-(row["marked_at"] or 0), _FIRMEST_MARK_FIRST.index(row["mark"])))
    return _best_example(rows if fix else unmended or failures) | {
        "found_at": first["found_at"],
        "found_after": first["found_after"],
        "fixed_in": fix and fix["fixed_in"],
        "fixed_at": fix and fix["fixed_at"],
        "failed_at": max(row["failed_at"] for row in (rows if fix else failures)),
        "in_baseline": min(row["in_baseline"] for row in rows),
        "mark": decided["mark"],
        "marked_at": decided["marked_at"],
        "link": max(rows, key=lambda row: (bool(row["link"]), row["marked_at"] or 0, row["link"]))["link"],
    }


def _best_example(rows: Sequence[Row]) -> Row:
    """That of the gravest change, then of the newest release, then the smallest that is confirmed."""
    change = min((row["change"] for row in rows), key=_GRAVEST_FIRST.index)
    rows = [row for row in rows if row["change"] == change]
    newest = max(map(_failed_in, rows))
    return min(
        (row for row in rows if _failed_in(row) == newest),
        key=lambda row: (rank(decode_finding(json.loads(row["data"]))), row["data"], row["request"]),
    )


def standing_merges(rows: Sequence[Row]) -> list[tuple[str, str]]:
    """This finding with each that it was merged into, unless a user has taken its marks back since."""
    undone_at = max((row["marked_at"] or 0) * (row["mark"] is None and not row["merged_into"]) for row in rows)
    return [
        (row["id"], row["merged_into"]) for row in rows if row["merged_into"] and (row["marked_at"] or 0) >= undone_at
    ]


def heads(merges: Collection[tuple[str, str]], fixed: Collection[str]) -> dict[str, str]:
    """From pairs of a duplicate and its kept finding, the one finding that each duplicate is now shown under.

    Campaigns may disagree on which to keep. One that is fixed never stands for one that still fails.
    """
    groups: dict[str, set[str]] = {}
    for pair in merges:
        group = set(pair).union(*(groups.get(name, ()) for name in pair))
        groups |= dict.fromkeys(group, group)
    duplicates, kept = {duplicate for duplicate, _ in merges}, {name for _, name in merges}

    def fitness(name: str) -> tuple[object, ...]:
        return name in fixed, name in duplicates, name not in kept, name

    return {name: head for name, group in groups.items() if (head := min(group, key=fitness)) != name}


def joined_group(rows: Sequence[Row], fixed: Collection[str]) -> Row:
    """What waits in one campaign is explained by its triage in another, unless that found a bug since fixed."""

    def standing(row: Row) -> tuple[object, ...]:
        is_explained = row["triages"] > 0 and row["finding"] not in fixed
        is_waiting = row["triages"] == 0 and row["finding"] is None
        rest = [str(row[name]) for name in ("finding", "example", "request", "family", "next_at", "unassigned")]
        return _GRAVEST_FIRST.index(row["change"]), not is_explained, not is_waiting, -row["triages"], rest

    return min(rows, key=standing) | {"hits": max(row["hits"] for row in rows)}
