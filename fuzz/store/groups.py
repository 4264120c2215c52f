"""Groups of failures that are probably one bug. The store's table of them is named `clusters`."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from qfuzz.crashes.finding import Change, Finding, decode_finding, encode_finding
from qfuzz.program.stored import reading
from qfuzz.store.database import Store
from qfuzz.store.requests import decode_request, encode_request
from qfuzz.targets.request import TargetRequest
from qfuzz.targets.settings import decode_case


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
    # The history of an example that was read from the store. It is most of a store, and few are ever needed.
    stored_history: Sequence[Any] = ()

    def whole_example(self) -> Finding:
        assert self.example is not None
        if not self.stored_history:
            return self.example
        with reading("a stored finding"):
            return replace(self.example, history=tuple(map(decode_case, self.stored_history)))

    @property
    def is_unexplained(self) -> bool:
        """Whether nothing says yet what it is. The run owes it a triage, and fails without one."""
        return self.triages == 0 and self.finding is None and self.change is not Change.UNCHANGED


def load_groups(store: Store, named: Sequence[TargetRequest]) -> Iterator[FailureGroup]:
    for row in store.execute("SELECT * FROM clusters"):
        with reading("a stored finding"):
            stored = json.loads(row["example"] or "{}")
            history = stored.pop("history", ())
        example = decode_finding(stored) if row["example"] else None
        request, change = decode_request(row["request"], named), row["change"] and Change(row["change"])
        fields = {"request": request, "example": example, "change": change, "stored_history": history}
        yield FailureGroup(**{**dict(row), **fields})


def save_group(store: Store, group: FailureGroup, *, hits_only: bool = False) -> None:
    if hits_only:  # an example with its history takes milliseconds to encode
        store.execute(
            "UPDATE clusters SET hits = ?, unassigned = ? WHERE id = ?", group.hits, group.unassigned, group.id
        )
        return
    row = {**vars(group), "request": encode_request(group.request)}
    history = {"history": stored} if (stored := row.pop("stored_history")) else {}
    row["example"] = group.example and json.dumps(encode_finding(group.example) | history)
    statement = f"INSERT OR REPLACE INTO clusters ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
    store.execute(statement, *row.values())
