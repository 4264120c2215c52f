"""A campaign's own corpus: the user's programs, a model's, and those that the campaign found worth mutating."""

from __future__ import annotations

import json
import math
import random
import time
from typing import NamedTuple

from qfuzz.crashes.bucket import short_hash
from qfuzz.program import codec
from qfuzz.program.form import Program
from qfuzz.store.database import Store
from qfuzz.store.origins import source_of

USER = "user"  # the origin's first word, for programs that are never pruned
LEAD = "lead"  # likewise, for those that made a pass do something new
MOST_KEPT = 2000


class Seed(NamedTuple):
    name: str
    origin: str
    added_at: float
    program: Program


def load_seeds(store: Store, after: float = -math.inf) -> list[Seed]:
    """Those added after this time, the oldest first."""
    rows = store.execute("SELECT * FROM corpus WHERE added_at > ? ORDER BY added_at, id", after)
    return [Seed(name, origin, at, codec.decode_program(json.loads(text))) for name, origin, at, text in rows]


def remove_seed(store: Store, name: str) -> bool:
    """Says whether there was one."""
    found = store.execute("SELECT 1 FROM corpus WHERE id = ?", name)
    store.execute("DELETE FROM corpus WHERE id = ?", name)
    return bool(found)


class Seeds:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._programs: dict[str, Program] = {}
        self._load()

    def _load(self) -> None:
        rows = self.store.execute("SELECT id, program, origin FROM corpus ORDER BY added_at, id")
        self._programs = {
            name: self._programs.get(name) or codec.decode_program(json.loads(text)) for name, text, _ in rows
        }
        self._sources = {name: source_of(origin) for name, _, origin in rows}

    def __len__(self) -> int:
        return len(self._programs)

    def add(self, program: Program, origin: str) -> bool:
        """Says whether it is new."""
        text = json.dumps(codec.encode(program), separators=(",", ":"))
        identity = short_hash(text) + short_hash(text, "")
        if identity in self._programs:
            return False
        self._programs[identity], self._sources[identity] = program, source_of(origin)
        self.store.execute("INSERT OR IGNORE INTO corpus VALUES (?, ?, ?, ?)", identity, origin, time.time(), text)
        if len(self._programs) % 100 == 0:
            self.prune(MOST_KEPT)
        return True

    def prune(self, keep: int) -> int:
        """Drops all but the newest `keep` of the programs that the user did not add. Says how many went."""
        before = len(self._programs)
        self.store.execute(
            "DELETE FROM corpus WHERE id IN"
            " (SELECT id FROM corpus WHERE origin NOT LIKE ? ORDER BY added_at DESC LIMIT -1 OFFSET ?)",
            *(f"{USER} %", keep),
        )
        self._load()
        return before - len(self._programs)

    def sample(self, rng: random.Random, count: int) -> tuple[tuple[str, Program], ...]:
        """Each with its source and its name. Leads are many, so they get at most half, and leave room for the rest."""
        others = [name for name, source in self._sources.items() if source != LEAD]
        leads = [name for name, source in self._sources.items() if source == LEAD]
        chosen = rng.sample(leads, min(count // 2, len(others) or count, len(leads)))
        chosen += rng.sample(others, min(count - len(chosen), len(others)))
        return tuple((f"{self._sources[name]} {name}", self._programs[name]) for name in chosen)
