"""Findings as a campaign holds them: with their hits, their target, and what users said of them."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

from qfuzz.crashes.description import Rank, rank_of, title_of
from qfuzz.crashes.finding import Change, Finding, Outcome, decode_finding
from qfuzz.oracles.verdict import Kind
from qfuzz.program.errors import UsageError, unknown_name
from qfuzz.program.walk import count_ops
from qfuzz.store.credit import found_by, load_credits
from qfuzz.store.database import Store
from qfuzz.store.origins import ORACLE, Strand
from qfuzz.store.policy import Policy
from qfuzz.store.requests import decode_request
from qfuzz.targets.request import TargetRequest

Status: TypeAlias = Literal["new", "known", "untriaged", "flaky", "fixed"]
_STATUS_ORDER = ("new", "flaky", "untriaged", "known", "fixed")
# Failures that no finding stands for. One that names a finding is taken to be that entry of the baseline.
_NEVER_TRIAGED = (
    "SELECT * FROM clusters WHERE triages = 0 AND example IS NOT NULL"
    " AND (finding IS NULL OR finding NOT IN (SELECT id FROM findings))"
)


@dataclass(frozen=True)
class Record:
    finding: Finding
    request: TargetRequest
    hits: int
    found_at: float = 0.0  # seconds since the epoch
    found_after: float = 0.0  # CPU seconds into the campaign
    is_accepted: bool = False  # by the baseline, or because the reference build has it too
    fixed_in: str | None = None
    mark: str | None = None  # "known" or "not-a-bug"
    link: str = ""
    change: Change | None = None
    strands: frozenset[Strand] = frozenset()  # those that found it

    @property
    def is_triaged(self) -> bool:
        return self.finding.outcome is not Outcome.UNTRIAGED

    @property
    def status(self) -> Status:
        if self.fixed_in or self.change is Change.FIXED:
            return "fixed"
        if self.mark or self.is_accepted:
            return "known"
        if not self.is_triaged:
            return "untriaged"
        return "flaky" if self.finding.outcome is Outcome.FLAKY else "new"

    @property
    def found_by(self) -> list[str]:
        """Its generators, and then its transformations."""
        return [name for kind, name in sorted(self.strands) if kind != ORACLE]

    @property
    def is_suspected_hang(self) -> bool:
        return self.status == "untriaged" and self.finding.kind is Kind.HANG

    def is_excused(self, policy: Policy) -> bool:
        return self.status in ("known", "fixed") or policy.excuses(self.finding.kind, self.status, self.change or "")

    def fails_job(self, policy: Policy) -> bool:
        return not self.is_excused(policy) and not self.is_suspected_hang

    def as_json(self) -> dict[str, Any]:
        finding = self.finding
        return {
            "id": finding.id,
            "title": title_of(finding),
            "rank": str(rank_of(finding)),
            "cause": finding.cause or finding.id,
            "trigger": finding.trigger.words if finding.trigger else "",
            "target": finding.compiler,
            "version": finding.version,
            "kind": str(finding.kind),
            "component": finding.component,
            "status": self.status,
            "qubits": finding.case.program.num_qubits,
            "ops": count_ops(finding.case.program),
            "hits": self.hits,
            "message": finding.judgement.message,
            "shape": finding.shape,
            "origin": finding.origin,
            "found_by": self.found_by,
            "hit_rate": finding.hit_rate,
            "found_after_cpu_seconds": round(self.found_after, 1),
            "link": self.link,
            **({} if self.change is None else {"change": self.change}),
        }


def _record_in(row: sqlite3.Row, named: Sequence[TargetRequest] = ()) -> Record:
    return Record(
        decode_finding(json.loads(row["data"])),
        decode_request(row["request"], named),
        is_accepted=bool(row["in_baseline"]),
        **{name: row[name] for name in ("hits", "found_at", "found_after", "fixed_in", "mark", "link")},
        change=row["change"] and Change(row["change"]),
    )


def stored_findings(store: Store, named: Sequence[TargetRequest] = ()) -> list[tuple[Record, str | None]]:
    """Every triaged finding, with the id of the one that it was merged into. `named` is that of `decode_request`."""
    return [(_record_in(row, named), row["merged_into"]) for row in store.execute("SELECT * FROM findings")]


def load_records(store: Store) -> list[Record]:
    """The gravest first. A merged finding adds its hits to the one that it was merged into."""
    rows = store.execute("SELECT * FROM findings")
    records = {row["id"]: _record_in(row) for row in rows if row["merged_into"] is None}
    for row in rows:
        if (kept := records.get(row["merged_into"])) is not None:
            records[row["merged_into"]] = replace(kept, hits=kept.hits + row["hits"])
    for row in store.execute(_NEVER_TRIAGED):
        example, change = decode_finding(json.loads(row["example"])), row["change"] and Change(row["change"])
        identity, is_old = row["finding"] or example.id, row["finding"] is not None or change is Change.UNCHANGED
        hits = row["hits"] + (records[identity].hits if identity in records else 0)
        request = decode_request(row["request"])
        records[identity] = Record(replace(example, id=identity), request, hits, is_accepted=is_old, change=change)
    return sorted(_credited(store, records.values()), key=_gravity)


def _credited(store: Store, records: Iterable[Record]) -> list[Record]:
    credits = load_credits(store)
    return [replace(record, strands=found_by(record.finding, credits[record.finding.id])) for record in records]


def _gravity(record: Record) -> tuple[object, ...]:
    finding = record.finding
    order = _STATUS_ORDER.index(record.status), list(Rank).index(rank_of(finding)), list(Kind).index(finding.kind)
    return finding.kind is Kind.QUALITY, *order, finding.compiler, finding.component, finding.id


def find_record(store: Store, identity: str) -> Record:
    """By an id or the start of one, also of a finding since merged or triaged."""
    rows = store.execute("SELECT * FROM findings WHERE ?1 IN (id, merged_into)", identity)
    if len(rows) == 1 and rows[0]["merged_into"] is None:
        return _credited(store, [_record_in(rows[0])])[0]
    records = {record.finding.id: record for record in load_records(store)}
    moved = {row[0]: row[1] for row in store.execute("SELECT id, finding FROM clusters WHERE finding IS NOT NULL")}
    moved |= {
        row[0]: row[1] for row in store.execute("SELECT id, merged_into FROM findings WHERE merged_into IS NOT NULL")
    }
    if identity in moved and identity not in records:
        identity = moved[identity] if moved[identity] in records else moved.get(moved[identity], identity)
    matches = [name for name in records if identity and name.startswith(identity.lower())]
    if len(matches) > 1:
        raise UsageError(f"{identity!r} could be {' or '.join(matches)}; give more of the id")
    if not matches:
        raise unknown_name("finding", identity, records, f"`qfuzz status --out {store.folder}` lists them")
    return records[matches[0]]
