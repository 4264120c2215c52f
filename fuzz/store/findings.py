"""Writes a campaign's findings, each by its id. `records` reads them."""

from __future__ import annotations

import json
import time

from qfuzz.crashes.finding import Change, Finding, Outcome, encode_finding
from qfuzz.crashes.reduce.size import size_of
from qfuzz.store.database import Store
from qfuzz.store.requests import encode_request
from qfuzz.targets.request import TargetRequest


def rank(finding: Finding) -> tuple[object, ...]:
    """Lower is the better example of a bug."""
    return finding.outcome is not Outcome.CONFIRMED, not finding.script, not finding.independent, size_of(finding.case)


def _update(store: Store, identity: str, assignments: str, *values: object) -> None:
    store.execute(f"UPDATE findings SET {assignments} WHERE id = ?", *values, identity)


def insert(store: Store, identity: str, cpu_so_far: float) -> None:
    """`set_failing` must follow in the same transaction."""
    statement = "INSERT INTO findings (id, request, data, hits, found_at, found_after) VALUES (?, '', '', 0, ?, ?)"
    store.execute(statement, identity, time.time(), cpu_so_far)


def set_example(store: Store, finding: Finding) -> None:
    _update(store, finding.id, "data = ?", json.dumps(encode_finding(finding)))


def set_failing(store: Store, finding: Finding, request: TargetRequest) -> None:
    set_example(store, finding)
    assignments = "request = ?, fixed_in = NULL, fixed_at = NULL, failed_at = ?"
    _update(store, finding.id, assignments, encode_request(request), time.time())


def set_fixed(store: Store, identity: str, version: str) -> None:
    _update(store, identity, "fixed_in = ?, fixed_at = ?", version, time.time())


def set_change(store: Store, identity: str, change: Change) -> None:
    _update(store, identity, "change = ?", change.value)


def set_accepted(store: Store, identity: str, is_accepted: bool, link: str) -> None:
    """A link that the finding already has stays."""
    _update(store, identity, "in_baseline = ?, link = CASE link WHEN '' THEN ? ELSE link END", is_accepted, link)


def set_mark(store: Store, identity: str, mark: str | None, link: str | None) -> None:
    _update(store, identity, "mark = ?, link = coalesce(?, link), marked_at = ?", mark, link, time.time())


def add_hits(store: Store, identity: str, hits: int) -> None:
    _update(store, identity, "hits = hits + ?, failed_at = ?", hits, time.time())


def merge(store: Store, duplicate: str, kept: str) -> None:
    """The duplicate stays in the store, so that its later hits go to the kept finding too."""
    head = store.execute("SELECT coalesce(merged_into, id) FROM findings WHERE id = ?", kept)[0][0]
    if head != duplicate:
        store.execute("UPDATE findings SET merged_into = ?1 WHERE ?2 IN (id, merged_into)", head, duplicate)


def unmerge(store: Store, identity: str) -> None:
    _update(store, identity, "merged_into = NULL")
