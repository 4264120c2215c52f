"""What users do with findings between runs: triage or reduce one further, mark it, and merge two."""

from __future__ import annotations

import json
import time
from dataclasses import replace

from qfuzz.campaign.acceptance import Acceptance
from qfuzz.campaign.finding_index import FindingIndex
from qfuzz.crashes.baseline import Baseline
from qfuzz.crashes.finding import Change, Outcome, encode_finding
from qfuzz.crashes.reduce.size import size_of
from qfuzz.crashes.triage.steps import triage
from qfuzz.program.errors import UsageError
from qfuzz.store.database import Store
from qfuzz.store.records import Record, find_record
from qfuzz.store.requests import remembered_baseline
from qfuzz.store.tally import Tally
from qfuzz.targets.target import Target


def reduce_record(store: Store, record: Record, target: Target, seconds: float, timeout: float) -> Record:
    """Triages an untriaged finding, or reduces a triaged one further. The result is saved only if it is better."""
    held = record.finding
    is_waiting = held.outcome is Outcome.UNTRIAGED
    index = (
        FindingIndex(store, Acceptance(remembered_baseline(store) or Baseline()), reconsider=False)
        if is_waiting
        else None
    )
    known = index.known(held.compiler) if index and record.change in (None, Change.UNCHANGED) else ()
    result = triage(
        target,
        held.case,
        held.judgement,
        seconds=seconds,
        timeout=timeout,
        history=held.history,
        known=known,
        origin=held.origin,
    )
    if index is not None:
        with store.transaction():
            groups = (one for one in index.waiting() if held.id in (one.id, one.finding))
            group = next(groups)
            index.settle(group.id, result, Tally.load(store).total("cpu", "seconds"), group.change)
            held = replace(held, id=group.id)
    if not result.script and result.outcome is Outcome.FLAKY and not is_waiting:
        raise UsageError(f"{held.id} does not fail on {held.compiler} {target.version}, so it cannot be reduced")
    if result.outcome not in (Outcome.CONFIRMED, Outcome.FLAKY):
        raise UsageError(f"{held.id} was not confirmed by its script: {result.note.strip().rpartition(chr(10))[2]}")
    if not is_waiting and size_of(result.case) <= size_of(held.case):
        data = json.dumps(encode_finding(replace(result, id=held.id)))
        store.execute("UPDATE findings SET data = ? WHERE id = ?", data, held.id)
    return find_record(store, held.id)


def _triaged(store: Store, identity: str) -> Record:
    record = find_record(store, identity)
    if not record.is_triaged:
        raise UsageError(f"{record.finding.id} is not triaged yet; run `qfuzz reduce {record.finding.id}` first")
    return record


def mark(store: Store, identity: str, verdict: str | None, link: str | None) -> Record:
    """`verdict` is "known", "not-a-bug", or None to take a mark back."""
    identity = _triaged(store, identity).finding.id
    statement = "UPDATE findings SET mark = ?, link = coalesce(?, link), marked_at = ? WHERE id = ?"
    store.execute(statement, verdict, link, time.time(), identity)
    return find_record(store, identity)


def merge_findings(store: Store, duplicate: str, kept: str) -> Record:
    """The duplicate stays in the store, so that its later hits go to the kept finding too."""
    duplicate, kept = (_triaged(store, identity).finding.id for identity in (duplicate, kept))
    if duplicate != kept:
        store.execute("UPDATE findings SET merged_into = ?1 WHERE ?2 IN (id, merged_into)", kept, duplicate)
    return find_record(store, kept)


def unmerge(store: Store, identity: str) -> None:
    store.execute("UPDATE findings SET merged_into = NULL WHERE id = ?", identity)
