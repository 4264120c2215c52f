"""What users do with findings between runs: triage or reduce one further, mark it, and merge two."""

from __future__ import annotations

from dataclasses import replace

from qfuzz.campaign.acceptance import Acceptance
from qfuzz.campaign.finding_index import FindingIndex
from qfuzz.campaign.triage_queue import promise
from qfuzz.crashes.baseline import Baseline
from qfuzz.crashes.finding import Change, Outcome
from qfuzz.crashes.reduce.size import size_of
from qfuzz.crashes.triage.steps import triage
from qfuzz.program.errors import UsageError
from qfuzz.store import findings
from qfuzz.store.database import Store
from qfuzz.store.records import Record, find_record
from qfuzz.store.requests import remembered_baseline
from qfuzz.store.tally import Tally
from qfuzz.targets.target import Target


def reduce_record(store: Store, record: Record, target: Target, seconds: float, timeout: float) -> Record:
    """Triages an untriaged finding, or reduces a triaged one further. The result is saved only if it is better."""
    held = record.finding
    if held.case.recorded:
        raise UsageError(f"{held.id} was recorded by `qfuzz watch`, and its pass cannot be run by itself to reduce it")
    is_waiting = held.outcome is Outcome.UNTRIAGED
    index = None
    if is_waiting:
        index = FindingIndex(store, Acceptance(remembered_baseline(store) or Baseline()), reconsider=False)
    known = index.known(held.compiler, held.version) if index and record.change in (None, Change.UNCHANGED) else ()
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
            group = min((one for one in index.waiting.values() if held.id in (one.id, one.finding)), key=promise)
            index.settle(group.id, result, Tally.load(store).cpu_seconds, group.change)
            held = replace(held, id=group.id)
    if not result.script and result.outcome is Outcome.FLAKY and not is_waiting:
        raise UsageError(f"{held.id} does not fail on {held.compiler} {target.version}, so it cannot be reduced")
    if result.outcome not in (Outcome.CONFIRMED, Outcome.FLAKY):
        raise UsageError(f"{held.id} was not confirmed by its script: {result.note.strip().rpartition(chr(10))[2]}")
    if not is_waiting and size_of(result.case) <= size_of(held.case):
        findings.set_example(store, replace(result, id=held.id, cause=held.cause, bisected=held.bisected))
    return find_record(store, held.id)


def _triaged(store: Store, identity: str) -> Record:
    record = find_record(store, identity)
    if not record.is_triaged:
        raise UsageError(f"{record.finding.id} is not triaged yet; run `qfuzz reduce {record.finding.id}` first")
    return record


def mark(store: Store, identity: str, verdict: str | None, link: str | None) -> Record:
    """`verdict` is "known", "not-a-bug", or None to take a mark back."""
    identity = _triaged(store, identity).finding.id
    findings.set_mark(store, identity, verdict, link)
    return find_record(store, identity)


def merge_findings(store: Store, duplicate: str, kept: str) -> Record:
    duplicate, kept = (_triaged(store, identity).finding.id for identity in (duplicate, kept))
    findings.merge(store, duplicate, kept)
    return find_record(store, kept)
