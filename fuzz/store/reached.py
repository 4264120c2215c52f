"""The probes in each version of a compiler that a campaign's checks have met."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from qfuzz.store.database import Store
from qfuzz.store.tally import Version

ADD_REACHED = "INSERT OR IGNORE INTO reached VALUES (?, ?, ?)"


def save_reached(store: Store, reached: Mapping[Version, Iterable[str]]) -> None:
    store.execute_many(ADD_REACHED, [(*version, probe) for version, probes in reached.items() for probe in probes])


def load_reached(store: Store) -> dict[Version, set[str]]:
    reached: dict[Version, set[str]] = {}
    for compiler, version, probe in store.execute("SELECT * FROM reached"):
        reached.setdefault(Version(str(compiler), str(version)), set()).add(str(probe))
    return reached
