"""Joins the folders of separate jobs into one campaign."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from qfuzz.campaign import parts
from qfuzz.campaign.ledger import rank
from qfuzz.campaign.store import Store
from qfuzz.campaign.tally import ADD_COUNT
from qfuzz.crashes.finding import decode_finding


def merge_campaigns(sources: Sequence[Path], destination: Path) -> None:
    """All or nothing. The sources stay as they are, and merging one again adds only what it has done since."""
    for source in sources:
        Store(source).close()  # a wrong name is refused before anything is made
    with Store(destination, create=True, exclusive=True) as into, into.transaction():
        parts.close_part(into)
        for source in sources:
            if source.resolve() != destination.resolve():
                with Store(source) as other, other.snapshot():
                    _merge_rows(other, into)
                    _merge_numbers(other, into)
                    _merge_cursors(other, into)


def _copy(row: dict[str, object], table: str, into: Store) -> None:
    marks = ", ".join("?" * len(row))
    columns = [column["name"] for column in into.execute(f"PRAGMA table_info({table})")]
    into.execute(f"INSERT OR IGNORE INTO {table} VALUES ({marks})", *(row[name] for name in columns))


def _merge_rows(other: Store, into: Store) -> None:
    held = {row["id"]: row["data"] for row in into.execute("SELECT id, data FROM findings")}
    for row in other.execute("SELECT * FROM findings"):
        _copy({**dict(row), "hits": 0, "merged_into": None}, "findings", into)
        if row["id"] in held:
            theirs, ours = (rank(decode_finding(json.loads(data))) for data in (row["data"], held[row["id"]]))
            if theirs < ours:
                into.execute(
                    "UPDATE findings SET data = ?, request = ? WHERE id = ?", row["data"], row["request"], row["id"]
                )
            into.execute(
                "UPDATE findings SET mark = coalesce(mark, ?), link = coalesce(nullif(link, ''), ?) WHERE id = ?",
                *(row["mark"], row["link"], row["id"]),
            )
    for duplicate, kept in other.execute("SELECT id, merged_into FROM findings WHERE merged_into IS NOT NULL"):
        if not into.execute("SELECT 1 FROM findings WHERE id IN (?, ?) AND merged_into IS NOT NULL", duplicate, kept):
            into.execute("UPDATE findings SET merged_into = ?1 WHERE ?2 IN (id, merged_into)", kept, duplicate)
    for row in other.execute("SELECT * FROM clusters"):
        _copy(dict(row), "clusters", into)
        if row["triages"]:  # what waited here has been explained there
            into.execute(
                "UPDATE clusters SET triages = ?, finding = ?, example = NULL"
                " WHERE id = ? AND triages = 0 AND finding IS NULL",
                *(row["triages"], row["finding"], row["id"]),
            )
    for row in other.execute("SELECT * FROM errors"):
        _copy({**dict(row), "hits": 0}, "errors", into)
    for row in other.execute("SELECT * FROM corpus"):
        _copy(dict(row), "corpus", into)


def _merge_numbers(other: Store, into: Store) -> None:
    held = parts.parts_of(into)
    for run, part in parts.parts_of(other).items():
        before = held.get(run, Counter())
        if run not in held or parts.progress(part) > parts.progress(before) + 1e-6:
            parts.put_part(into, run, part)
            part.subtract(before)
            for (table, *key), gain in part.items():
                if table == "counts":
                    into.execute(
                        ADD_COUNT,
                        *key,
                        gain,
                    )
                elif table in ("findings", "errors"):
                    into.execute(f"UPDATE {table} SET hits = hits + ? WHERE id = ?", gain, *key)
    # Which features met which pass is too much to keep for each run, so the larger count stands.
    into.execute_many(
        "INSERT INTO counts VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET value = max(value, excluded.value)",
        [tuple(row) for row in other.execute("SELECT * FROM counts WHERE axis = 'meeting'")],
    )


def _merge_cursors(other: Store, into: Store) -> None:
    if into.get("seed") is None and other.get("seed") is not None:
        into.put("seed", other.get("seed"))
    for key, text in other.execute("SELECT key, value FROM meta WHERE key LIKE 'cursors %'"):
        ours = into.get(key, {})
        into.put(key, ours | {stream: max(place, ours.get(stream, 0)) for stream, place in json.loads(text).items()})
