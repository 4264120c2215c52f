"""What the coordinator and its workers send each other. Workers share no disk with it, so a job holds all it needs."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar, Generic, NamedTuple, TypeVar

from qfuzz.crashes.finding import Change, Finding
from qfuzz.program.form import Program
from qfuzz.store.errors import InternalErrorRecord
from qfuzz.store.tally import Tally, Version
from qfuzz.targets.request import TargetRequest
from qfuzz.targets.settings import Case
from qfuzz.worker.grouping import Knowledge
from qfuzz.worker.scope import EVERYTHING, Scope
from qfuzz.worker.session import WorkerSession

T = TypeVar("T")


class Pace(NamedTuple):
    """How a subject has fared so far: its weight, how often it was tried, and what that cost."""

    share: float
    attempts: float = 0.0
    seconds: float = 0.0
    forgiven: float = 0.0  # further seconds, which were taken for warming up


@dataclass(frozen=True)
class JobSettings:
    """What all jobs of a run share. After `seconds_left` on the wall clock, or `cpu_left`, a job returns what it has.

    `others` has the build that each target's failures are compared with. An `old` target is the one whose failures are
    news where the other build lacks them: the old version of a comparison. The `probed` targets record their reach.
    """

    seed: int
    timeout: float
    deterministic: bool
    seconds_left: float = float("inf")
    guided: bool = False
    cpu_left: float = float("inf")
    others: Mapping[TargetRequest, TargetRequest] = field(default_factory=dict)
    old: frozenset[TargetRequest] = frozenset()
    scope: Scope = EVERYTHING
    probed: frozenset[TargetRequest] = frozenset()


@dataclass
class JobResult(Generic[T]):
    """`value` is what the job is for. `fatal` stops the run with that message. `lost` means that the worker died."""

    value: T | None = None
    tally: Tally = field(default_factory=Tally)
    seconds: float = 0.0  # all CPU that the job took
    internal_errors: dict[str, InternalErrorRecord] = field(default_factory=dict)
    reached: dict[Version, list[str]] = field(default_factory=dict)  # the probes that are new to this worker
    out_of_time: bool = False
    fatal: str | None = None
    lost: bool = False


@dataclass(frozen=True)
class Job(ABC, Generic[T]):
    request: TargetRequest
    purpose: ClassVar[str]  # the name under which its CPU time is counted

    @abstractmethod
    def run(self, session: WorkerSession, settings: JobSettings, result: JobResult[T]) -> None:
        """Fills in the result as it goes, so that a job which is cut short still hands in what it has."""

    @property
    def case(self) -> Case | None:
        """The example to keep if qfuzz itself fails in this job."""
        return None


@dataclass
class Sighting:
    """The failures of one group that a job met."""

    request: TargetRequest
    group: str
    family: str
    finding: str | None
    hits: int = 0
    example: Finding | None = None
    change: Change | None = None


@dataclass
class Fuzzed:
    programs: int = 0
    sightings: dict[str, Sighting] = field(default_factory=dict)  # by group
    keep: list[tuple[str, Program]] = field(default_factory=list)  # programs for the corpus, with their origins


@dataclass(frozen=True)
class FuzzJob(Job[Fuzzed]):
    """Runs an activity's programs with these numbers, or else the `given` ones, each with its origin.

    `paces` has the chosen subjects of every target. Given programs meet each subject `repeats` times, if that is set.
    """

    purpose = "fuzz"
    activity: str
    numbers: range
    paces: Mapping[TargetRequest, Mapping[str, Pace]]
    knowledge: Knowledge
    seeds: tuple[tuple[str, Program], ...] = ()
    given: tuple[tuple[str, Program], ...] = ()
    repeats: int = 0
