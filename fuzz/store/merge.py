"""Joins the folders of separate jobs into one campaign, which is the same in whatever order they are named."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from qfuzz.store import parts
from qfuzz.store.corpus import USER
from qfuzz.store.database import Store
from qfuzz.store.merge_rules import Row, heads, joined_finding, joined_group, standing_merges
from qfuzz.store.reached import ADD_REACHED
from qfuzz.store.tally import ADD_COUNT

_ADD_ERROR = """
    INSERT INTO errors VALUES (?, ?, ?, 0, ?) ON CONFLICT DO UPDATE
    SET message = excluded.message, example = excluded.example
    WHERE (excluded.message, excluded.example) < (message, example)
"""
# A user's own program is never pruned, so that origin stands.
_ADD_PROGRAM = f"""
    INSERT INTO corpus VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE
    SET origin = excluded.origin, added_at = excluded.added_at, program = excluded.program
    WHERE (excluded.origin NOT LIKE '{USER}%', excluded.added_at, excluded.origin, excluded.program)
        < (origin NOT LIKE '{USER}%', added_at, origin, program)
"""
# Which features met which pass is too much to keep for each run, so the larger count stands.
_ADD_MEETING = (
    "INSERT INTO counts VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET value = max(value, excluded.value)"
)


class _Gathered:
    """What can be joined only once every campaign has been read."""

    def __init__(self) -> None:
        self.findings: defaultdict[str, list[Row]] = defaultdict(list)
        self.groups: defaultdict[str, list[Row]] = defaultdict(list)
        self.presumed: list[Row] = []  # groups taken for an entry of the baseline, and not triaged yet
        self.runs: dict[str, parts.Numbers] = {}

    def read(self, store: Store) -> None:
        findings = {row["id"]: dict(row) for row in store.execute("SELECT * FROM findings")}
        for identity, row in findings.items():
            self.findings[identity].append(row | {"failed_at": row["failed_at"] or row["found_at"]})
        for row in map(dict, store.execute("SELECT * FROM clusters")):
            self.groups[row["id"]].append(row)
            if row["finding"] is not None and row["finding"] not in findings:
                self.presumed.append(row)
        for run, part in parts.parts_of(store).items():
            if run not in self.runs or parts.progress(part) > parts.progress(self.runs[run]) + 1e-6:
                self.runs[run] = part


def merge_campaigns(sources: Sequence[Path], destination: Path) -> None:
    """All or nothing. The sources stay as they are, and merging one again adds only what it has done since."""
    for source in sources:
        Store(source).close()  # a wrong name is refused before anything is made
    with Store(destination, create=True, exclusive=True) as into, into.transaction():
        parts.close_part(into)
        gathered = _Gathered()
        gathered.read(into)
        for source in sorted({source.resolve() for source in sources} - {destination.resolve()}):
            with Store(source) as other, other.snapshot():
                gathered.read(other)
                _add_plain_rows(other, into)
                _merge_meta(other, into)
        _write_failures(gathered, into)
        _write_numbers(gathered.runs, into)


def _add_plain_rows(other: Store, into: Store) -> None:
    for statement, query in (
        (_ADD_ERROR, "SELECT id, compiler, message, example FROM errors"),
        (_ADD_PROGRAM, "SELECT id, origin, added_at, program FROM corpus"),
        (ADD_REACHED, "SELECT * FROM reached"),
        (_ADD_MEETING, "SELECT * FROM counts WHERE axis = 'meeting'"),
    ):
        into.execute_many(statement, [tuple(row) for row in other.execute(query)])


def _replace_rows(table: str, rows: Iterable[Row], into: Store) -> None:
    columns = [column["name"] for column in into.execute(f"PRAGMA table_info({table})")]
    statement = f"INSERT OR REPLACE INTO {table} VALUES ({', '.join('?' * len(columns))})"
    into.execute_many(statement, [[row[name] for name in columns] for row in sorted(rows, key=lambda row: row["id"])])


def _write_failures(gathered: _Gathered, into: Store) -> None:
    findings = {identity: joined_finding(rows) for identity, rows in gathered.findings.items()}
    fixed = {identity for identity, row in findings.items() if row["fixed_in"]}
    merges = [merge for rows in gathered.findings.values() for merge in standing_merges(rows)]
    head_of = heads([(duplicate, kept) for duplicate, kept in merges if kept in findings], fixed)
    hits = {row["id"]: row["hits"] for row in into.execute("SELECT id, hits FROM findings")}  # the runs add the rest
    rows = (row | {"hits": hits.get(name, 0), "merged_into": head_of.get(name)} for name, row in findings.items())
    _replace_rows("findings", rows, into)
    for group in gathered.presumed:
        if group["finding"] in fixed:
            group["finding"] = None
    _replace_rows("clusters", (joined_group(rows, fixed) for rows in gathered.groups.values()), into)


def _write_numbers(runs: dict[str, parts.Numbers], into: Store) -> None:
    held = parts.parts_of(into)
    for run, part in sorted(runs.items()):
        if part != held.get(run):
            parts.put_part(into, run, part)
            part.subtract(held.get(run, Counter()))
            for (table, *key), gain in part.items():
                if table == "counts":
                    into.execute(ADD_COUNT, *key, gain)
                elif table in ("findings", "errors"):
                    into.execute(f"UPDATE {table} SET hits = hits + ? WHERE id = ?", gain, *key)


def _merge_meta(other: Store, into: Store) -> None:
    for key, text in other.execute("SELECT key, value FROM meta"):
        if (theirs := json.loads(text)) is not None:
            ours = into.get(key)
            if (joined := _joined_meta(key, theirs if ours is None else ours, theirs)) is not None:
                into.put(key, joined)


def _joined_meta(key: str, ours: Any, theirs: Any) -> Any:
    """None for what belongs to one folder alone."""
    match key.partition(" ")[0]:
        case "seed":
            return min(ours, theirs)
        case "cursors":
            return {stream: max(ours.get(stream, 0), theirs.get(stream, 0)) for stream in sorted(ours | theirs)}
        case "nothing_to_test":
            return ours and theirs
        case "gaps" | "remarks":
            return sorted({*ours, *theirs})
        case "policy":
            allowed = set(ours["allow"]).intersection(theirs["allow"])
            return {"allow": sorted(allowed), "fail_on": sorted({*ours["fail_on"], *theirs["fail_on"]})}
        case "builds":
            return dict(sorted([*ours.items(), *theirs.items()], key=json.dumps))
    return None
