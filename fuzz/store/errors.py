"""The faults in qfuzz itself that a campaign has met, with one example of each."""

from __future__ import annotations

import json
from dataclasses import dataclass

from qfuzz.crashes.bucket import short_hash
from qfuzz.oracles.crash import scrub
from qfuzz.store.database import Store
from qfuzz.targets.masking import mask
from qfuzz.targets.settings import Case, encode_case

MOST_KEPT = 200


@dataclass
class InternalErrorRecord:
    target: str
    message: str
    case: Case | None = None
    hits: int = 1
    script: str = ""


def save_error(store: Store, error: InternalErrorRecord) -> None:
    identity, message = short_hash(error.target, scrub(error.message)), ascii(mask(error.message))[1:-1]
    example = json.dumps({"case": error.case and encode_case(error.case), "script": error.script})
    store.execute(
        "INSERT INTO errors SELECT ?1, ?2, ?3, ?4, ?5 WHERE (SELECT count(*) FROM errors WHERE id != ?1) < ?6"
        " ON CONFLICT DO UPDATE SET hits = hits + excluded.hits",
        *(identity, error.target, message, error.hits, example, MOST_KEPT),
    )


def load_errors(store: Store) -> list[InternalErrorRecord]:
    """The most frequent first, without their examples."""
    rows = store.execute("SELECT compiler, message, hits FROM errors ORDER BY hits DESC")
    return [InternalErrorRecord(target, message, hits=hits) for target, message, hits in rows]
