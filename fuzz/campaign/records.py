"""Findings as a campaign holds them: with their hits, their target, and what users said of them."""

from __future__ import annotations

import json
import sqlite3
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

from qfuzz.campaign.options import unknown_name
from qfuzz.campaign.store import Store
from qfuzz.campaign.stored_requests import decode_request
from qfuzz.crashes.finding import Finding, Outcome, decode_finding
from qfuzz.oracles.verdict import ADVISORY, Kind
from qfuzz.program.errors import UsageError
from qfuzz.program.walk import count_ops
from qfuzz.targets.request import TargetRequest

Status: TypeAlias = Literal["new", "known", "untriaged", "flaky", "fixed"]
_STATUS_ORDER = ("new", "flaky", "untriaged", "known", "fixed")


@dataclass(frozen=True)
class Record:
    finding: Finding
    request: TargetRequest
    hits: int
    found_at: float = 0.0  # seconds since the epoch
    found_after: float = 0.0  # CPU seconds into the campaign
    in_baseline: bool = False
    fixed_in: str | None = None
    mark: str | None = None  # "known" or "not-a-bug"
    link: str = ""

    @property
    def status(self) -> Status:
        if self.finding.outcome is Outcome.UNTRIAGED:
            return "untriaged"
        if self.fixed_in:
            return "fixed"
        if self.mark or self.in_baseline:
            return "known"
        return "flaky" if self.finding.outcome is Outcome.FLAKY else "new"

    def fails_job(self, fail_on: tuple[str, ...] = ()) -> bool:
        """`fail_on` may name advisory kinds, and the statuses `flaky` and `untriaged`."""
        counts = self.finding.kind not in ADVISORY or self.finding.kind in fail_on
        return counts and (self.status == "new" or self.status in fail_on)

    def as_json(self) -> dict[str, Any]:
        finding = self.finding
        return {
            "id": finding.id,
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
            "hit_rate": finding.hit_rate,
            "found_after_cpu_seconds": round(self.found_after, 1),
            "link": self.link,
        }


def _record_in(row: sqlite3.Row) -> Record:
    return Record(
        decode_finding(json.loads(row["data"])),
        decode_request(row["request"]),
        *(row[name] for name in ("hits", "found_at", "found_after", "in_baseline", "fixed_in", "mark", "link")),
    )


def load_records(store: Store) -> list[Record]:
    """The gravest first. A merged finding adds its hits to the one that it was merged into."""
    rows = store.execute("SELECT * FROM findings")
    records = {row["id"]: _record_in(row) for row in rows if row["merged_into"] is None}
    for row in rows:
        if (kept := records.get(row["merged_into"])) is not None:
            records[row["merged_into"]] = replace(kept, hits=kept.hits + row["hits"])
    waiting = [
        Record(decode_finding(json.loads(row["example"])), decode_request(row["request"]), row["hits"])
        for row in store.execute("SELECT * FROM clusters WHERE triages = 0 AND finding IS NULL AND example IS NOT NULL")
    ]
    return sorted([*records.values(), *waiting], key=_gravity)


def _gravity(record: Record) -> tuple[object, ...]:
    finding = record.finding
    order = _STATUS_ORDER.index(record.status), list(Kind).index(finding.kind)
    return finding.kind in ADVISORY, *order, finding.compiler, finding.component, finding.id


def find_record(store: Store, identity: str) -> Record:
    """By an id or the start of one, also of a finding since merged or triaged."""
    rows = store.execute("SELECT * FROM findings WHERE ?1 IN (id, merged_into)", identity)
    if len(rows) == 1 and rows[0]["merged_into"] is None:
        return _record_in(rows[0])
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
