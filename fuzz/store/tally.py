"""The campaign's counters.

Each belongs to a compiler and version, an axis and a name on it, and a metric.

    axis                        name                 metrics
    subject                     a pass, preset, …    the verdicts, attempts, changed, compiler_seconds, seconds (all
                                                     CPU), and for scheduling charged, forgiven and hung (see `pacing`)
    generator, transform        its name             the verdicts, programs, declined, seconds
    meeting                     "subject|feature"    checks
    refused, undecided          the reason           checks
    file                        its origin           the verdicts, finished (once for each target)
    declined                    "file: reason"       programs
    cpu (under `NO_TARGET`)     what it went on      seconds; these add up to the campaign's total
    compilers (likewise)        what it went on      seconds inside the calls under test
"""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple, TypeAlias

from qfuzz.oracles.verdict import Judgement, Kind, Verdict
from qfuzz.store.database import Store


class Version(NamedTuple):
    compiler: str
    version: str


ADD_COUNT = "INSERT INTO counts VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET value = value + excluded.value"
SAMPLED = "sampled"  # counted beside the verdicts: no difference showed on a sample of inputs, which proves nothing
NO_TARGET = Version("", "")
VERDICTS = (Verdict.PASS.value, SAMPLED, *(verdict.value for verdict in Verdict if verdict is not Verdict.PASS))
Counts: TypeAlias = defaultdict[tuple[str, str, str], float]  # by axis, name and metric


def counted_as(judgement: Judgement) -> str:
    """A time-out is only a suspected hang until triage has given it the long limit."""
    if judgement.kind is Kind.HANG:
        return Verdict.UNDECIDED.value
    return SAMPLED if judgement.sampled else judgement.verdict.value


def new_counts() -> Counts:
    return defaultdict(float)


class Tally:
    def __init__(self) -> None:
        self.of: defaultdict[Version, Counts] = defaultdict(new_counts)

    def add(self, other: Tally, *, meetings: bool = False) -> None:
        for version, counts in other.of.items():
            own = self.of[version]
            for key, value in counts.items():
                if meetings or key[0] != "meeting":
                    own[key] += value

    def total(self, axis: str, metric: str, version: Version | None = None) -> float:
        chosen = self.of.values() if version is None else [self.of[version]]
        return sum(value for counts in chosen for key, value in counts.items() if key[0] == axis and key[2] == metric)

    def save(self, store: Store) -> None:
        """Adds these counts to the stored ones."""
        store.execute_many(
            ADD_COUNT,
            [(*version, *key, value) for version, counts in self.of.items() for key, value in counts.items() if value],
        )

    @staticmethod
    def load(store: Store, *, meetings: bool = False) -> Tally:
        tally = Tally()
        for compiler, version, *key, value in store.execute(
            "SELECT * FROM counts WHERE axis != 'meeting' OR ?", meetings
        ):
            tally.of[Version(compiler, version)][key[0], key[1], key[2]] = value
        return tally
