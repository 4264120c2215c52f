"""Groups of failures that are probably one bug. The store's table of them is named `clusters`."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from qfuzz.crashes.finding import Change, Finding, decode_finding, encode_finding
from qfuzz.store.database import Store
from qfuzz.store.requests import decode_request, encode_request
from qfuzz.targets.request import TargetRequest


@dataclass
class FailureGroup:
    id: str
    family: str
    request: TargetRequest
    hits: int = 0
    unassigned: int = 0  # hits that no finding has yet
    triages: int = 0
    next_at: int = 0  # the hits at which another example is wanted
    finding: str | None = None  # before its first triage, this may be an entry of the baseline
    example: Finding | None = None
    change: Change | None = None

    @property
    def is_unexplained(self) -> bool:
        """Whether nothing says yet what it is. The run owes it a triage, and fails without one."""
        return self.triages == 0 and self.finding is None and self.change is not Change.UNCHANGED


def load_groups(store: Store, named: Sequence[TargetRequest]) -> Iterator[FailureGroup]:
    for row in store.execute("SELECT * FROM clusters"):
        example = row["example"] and decode_finding(json.loads(row["example"]))
        request, change = decode_request(row["request"], named), row["change"] and Change(row["change"])
        yield FailureGroup(**{**dict(row), "request": request, "example": example, "change": change})


def save_group(store: Store, group: FailureGroup, *, hits_only: bool = False) -> None:
    if hits_only:  # an example with its history takes milliseconds to encode
        store.execute(
            "UPDATE clusters SET hits = ?, unassigned = ? WHERE id = ?", group.hits, group.unassigned, group.id
        )
        return
    row = {**vars(group), "request": encode_request(group.request)}
    row["example"] = group.example and json.dumps(encode_finding(group.example))
    statement = f"INSERT OR REPLACE INTO clusters ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
    store.execute(statement, *row.values())
