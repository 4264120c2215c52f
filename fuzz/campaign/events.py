"""What a run tells those who watch it, and how programs reach it from outside."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypeAlias

from qfuzz.program.form import Program
from qfuzz.store.corpus import Seeds
from qfuzz.store.database import Store
from qfuzz.store.facts import FeedStatus
from qfuzz.store.policy import Policy
from qfuzz.store.records import Record
from qfuzz.store.tally import Tally, Version
from qfuzz.targets.settings import Case


@dataclass(frozen=True)
class Started:
    seed: int
    continued: bool


@dataclass(frozen=True)
class Ready:
    targets: tuple[Version, ...]


@dataclass(frozen=True)
class Found:
    """Sent once the finding is in the store."""

    record: Record
    fails_job: bool


@dataclass(frozen=True)
class Notice:
    text: str


@dataclass(frozen=True)
class Progress:
    """`tally` covers this run only. `feeds` has a line from each feed."""

    tally: Tally
    elapsed: float
    seconds_left: float | None
    findings: int
    waiting: int
    feeds: tuple[str, ...] = ()


Event: TypeAlias = Started | Ready | Found | Notice | Progress


class GivenCase(NamedTuple):
    """For the run's targets of this compiler."""

    compiler: str
    case: Case


class Feed(Protocol):
    """A source of programs that runs beside the campaign. The coordinator's loop calls it, so it never waits."""

    name: str
    repeats: int  # how often each program meets every subject; 0 gives it a generated program's draw
    joins_corpus: bool

    def start(self, store: Store, seeds: Seeds) -> None:
        """May take its time, and raise `UsageError`."""

    def poll(self) -> Sequence[tuple[str, Program | GivenCase]]:
        """The programs and cases that have become ready, each with its origin."""

    @property
    def exhausted(self) -> bool:
        """No more will come."""

    def status(self) -> FeedStatus: ...

    def gaps(self, tally: Tally, targets: int, policy: Policy) -> list[str]:
        """What the run that counted `tally` left undone of this feed's work."""

    def close(self) -> None: ...
