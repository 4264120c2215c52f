"""The campaign's counters. The store has a row for each compiler and version, axis, name and metric."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from qfuzz.oracles.verdict import Judgement, Kind, Verdict
from qfuzz.store.database import Store


class Version(NamedTuple):
    compiler: str
    version: str


ADD_COUNT = "INSERT INTO counts VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET value = value + excluded.value"
SAMPLED = "sampled"  # counted beside the verdicts: no difference showed on a sample of inputs, which proves nothing
NO_TARGET = Version("", "")
VERDICTS = (Verdict.PASS.value, SAMPLED, *(verdict.value for verdict in Verdict if verdict is not Verdict.PASS))
_ROW_AXES = ("subject", "generator", "transform", "oracle", "file", "quality")
# The other axes have one number for each name, which is stored under this metric.
_METRIC_OF_AXIS = {
    **dict.fromkeys(("meeting", "refused", "undecided", "found"), "checks"),
    **dict.fromkeys(("cpu", "compilers"), "seconds"),
    "declined": "programs",
}


def counted_as(judgement: Judgement) -> str:
    """A time-out is only a suspected hang until triage has given it the long limit."""
    if judgement.kind is Kind.HANG:
        return Verdict.UNDECIDED.value
    return SAMPLED if judgement.sampled else judgement.verdict.value


class Row:
    """The counters of one name; `row[verdict]` counts checks. A row holds and pickles only those that were set."""

    programs = declined = 0.0
    lent = 0.0  # programs that a generator wrote for another activity, which counts them as its own
    dismissed = 0.0  # an oracle's false alarms
    finished = 0.0  # of a file, once for each target
    attempts = changed = 0.0
    seconds = compiler_seconds = 0.0  # all CPU, and that inside the calls under test
    charged = forgiven = hung = 0.0  # seconds as the pacer counts them
    pairs = worse = better = old = new = 0.0  # of the measurements that compare two versions

    def __getitem__(self, verdict: str) -> float:
        return vars(self).get(verdict, 0.0)

    def __setitem__(self, verdict: str, checks: float) -> None:
        vars(self)[verdict] = checks

    @property
    def verdicts(self) -> dict[str, int]:
        return {verdict: round(self[verdict]) for verdict in VERDICTS}

    @property
    def checks(self) -> int:
        return sum(self.verdicts.values())

    def add(self, other: Row) -> None:
        own = vars(self)
        for metric, value in vars(other).items():
            own[metric] = own.get(metric, 0.0) + value


_ROW_METRICS = {*VERDICTS, *(name for name, default in vars(Row).items() if default == 0)}


def total(rows: Iterable[Row]) -> Row:
    whole = Row()
    for row in rows:
        whole.add(row)
    return whole


class Counts:
    """The counters of one version of a compiler. Each attribute is an axis."""

    def __init__(self) -> None:
        self.subject = defaultdict[str, Row](Row)  # the name "" counts what belongs to no subject
        self.generator = defaultdict[str, Row](Row)
        self.transform = defaultdict[str, Row](Row)
        self.oracle = defaultdict[str, Row](Row)
        self.file = defaultdict[str, Row](Row)  # by origin
        self.meeting = defaultdict[str, float](float)  # checks, by "subject|feature"
        self.refused = defaultdict[str, float](float)  # checks, by reason
        self.undecided = defaultdict[str, float](float)
        self.found = defaultdict[str, float](float)  # failed checks, by `credit.credit_name`
        self.declined = defaultdict[str, float](float)  # programs, by "file: reason"
        # These three are counted under `NO_TARGET`.
        self.quality = defaultdict[str, Row](Row)  # by "subject|measure"
        self.cpu = defaultdict[str, float](float)  # seconds, by what they went on
        self.compilers = defaultdict[str, float](float)  # those of them inside the calls under test

    def add(self, other: Counts, *, meetings: bool = False) -> None:
        for axis, entries in vars(other).items():
            own = getattr(self, axis)
            if axis in _ROW_AXES:
                for name, row in entries.items():
                    own[name].add(row)
            elif meetings or axis != "meeting":
                for name, value in entries.items():
                    own[name] += value

    def stored_rows(self) -> Iterator[tuple[str, str, str, float]]:
        for axis, entries in vars(self).items():
            for name, entry in entries.items():
                metrics = vars(entry) if axis in _ROW_AXES else {_METRIC_OF_AXIS[axis]: entry}
                yield from ((axis, name, metric, value) for metric, value in metrics.items() if value)


class Tally:
    """Meetings are many and only the HTML report shows them, so they are left out unless they are asked for."""

    def __init__(self) -> None:
        self.of = defaultdict[Version, Counts](Counts)

    def add(self, other: Tally, *, meetings: bool = False) -> None:
        for version, counts in other.of.items():
            self.of[version].add(counts, meetings=meetings)

    def combined(self) -> Counts:
        """Of all versions together."""
        whole = Counts()
        for counts in self.of.values():
            whole.add(counts)
        return whole

    @property
    def versions(self) -> list[Version]:
        return sorted(self.of.keys() - {NO_TARGET})

    @property
    def cpu_seconds(self) -> float:
        return sum(self.of[NO_TARGET].cpu.values())

    @property
    def compiler_seconds(self) -> float:
        return sum(self.of[NO_TARGET].compilers.values())

    @property
    def programs(self) -> int:
        return round(sum(row.programs for counts in self.of.values() for row in counts.generator.values()))

    def verdicts(self, version: Version | None = None) -> dict[str, int]:
        chosen = self.of.values() if version is None else [self.of[version]]
        return total(row for counts in chosen for row in counts.subject.values()).verdicts

    def save(self, store: Store) -> None:
        """Adds these counts to the stored ones."""
        rows = [(*version, *row) for version, counts in self.of.items() for row in counts.stored_rows()]
        store.execute_many(ADD_COUNT, rows)

    @staticmethod
    def load(store: Store, *, meetings: bool = False) -> Tally:
        tally, query = Tally(), "SELECT * FROM counts WHERE axis != 'meeting' OR ?"
        for compiler, version, axis, name, metric, value in store.execute(query, meetings):
            counts = tally.of[Version(compiler, version)]
            if axis in _METRIC_OF_AXIS:
                getattr(counts, axis)[name] = value
            elif axis in _ROW_AXES and metric in _ROW_METRICS:
                setattr(getattr(counts, axis)[name], metric, value)
        return tally
