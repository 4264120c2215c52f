"""What each run added to a campaign's numbers. Merging folders takes each run's part once, by whatever way it comes."""

from __future__ import annotations

import json
import uuid
import zlib
from collections import Counter
from typing import TypeAlias

from qfuzz.store.database import Store

Numbers: TypeAlias = Counter[tuple[str, ...]]  # by table and key


def _pack(numbers: Numbers) -> bytes:
    return zlib.compress(json.dumps([[*key, value] for key, value in numbers.items() if abs(value) > 1e-9]).encode())


def _unpack(data: bytes) -> Numbers:
    return Counter({tuple(key): value for *key, value in json.loads(zlib.decompress(data))})


def parts_of(store: Store) -> dict[str, Numbers]:
    """By the id of the run. The latest run's part is whatever the others do not account for."""
    parts = {row["id"]: _unpack(row["data"]) for row in store.execute("SELECT * FROM parts")}
    latest: Numbers = Counter(
        {("counts", *row[:5]): row[5] for row in store.execute("SELECT * FROM counts WHERE axis != 'meeting'")}
    )
    for table in ("findings", "errors"):
        latest.update({(table, row[0]): row[1] for row in store.execute(f"SELECT id, hits FROM {table}")})
    for part in parts.values():
        latest.subtract(part)
    run = store.get("run")
    return parts if run is None else {**parts, run: latest}


def put_part(store: Store, run: str, part: Numbers) -> None:
    store.execute("INSERT OR REPLACE INTO parts VALUES (?, ?)", run, _pack(part))


def close_part(store: Store) -> None:
    if (run := store.get("run")) is not None:
        put_part(store, run, parts_of(store)[run])
        store.put("run", None)


def open_part(store: Store) -> None:
    close_part(store)
    store.put("run", uuid.uuid4().hex)


def progress(part: Numbers) -> float:
    """Grows as a run goes on, so it tells the later of two looks at one."""
    return sum(value for key, value in part.items() if key[0] != "counts" or key[3] == "cpu")
