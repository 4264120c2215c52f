"""The probes in each version of a compiler that a campaign's checks have met."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping

from qfuzz.store.database import Store
from qfuzz.store.tally import Version

ADD_REACHED = "INSERT OR IGNORE INTO reached VALUES (?, ?, ?)"


class Reached:
    """Each worker reports every probe that it meets, so most of them have been stored already."""

    def __init__(self, store: Store) -> None:
        self._store, self._stored = store, defaultdict[Version, set[str]](set)

    def add(self, reached: Mapping[Version, Iterable[str]]) -> None:
        for version, probes in reached.items():
            new = set(probes) - self._stored[version]
            self._store.execute_many(ADD_REACHED, [(*version, probe) for probe in sorted(new)])
            self._stored[version] |= new


def load_reached(store: Store) -> dict[Version, set[str]]:
    reached: dict[Version, set[str]] = {}
    for compiler, version, probe in store.execute("SELECT * FROM reached"):
        reached.setdefault(Version(str(compiler), str(version)), set()).add(str(probe))
    return reached
