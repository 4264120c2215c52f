"""What the coordinator and its workers send each other. Workers share no disk with it, so a job holds all it needs."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from qfuzz.changed.diff import Diff
from qfuzz.changed.plan import Survey
from qfuzz.crashes.finding import Change, Finding
from qfuzz.crashes.triage.replay import Replay
from qfuzz.program.form import Program
from qfuzz.store.tally import Tally
from qfuzz.targets.builds import Build
from qfuzz.targets.compiler import Subject
from qfuzz.targets.request import TargetRequest
from qfuzz.targets.settings import Case
from qfuzz.worker.grouping import Knowledge

if TYPE_CHECKING:
    from qfuzz.worker.session import WorkerSession


class Pace(NamedTuple):
    """How a subject has fared so far: its weight, how often it was tried, and what that cost."""

    share: float
    attempts: float = 0.0
    seconds: float = 0.0
    forgiven: float = 0.0  # further seconds, which were taken for warming up


@dataclass(frozen=True)
class JobSettings:
    """What all jobs of a run share. `seconds_left` is wall-clock time, after which a job returns what it has.

    `others` has the build that each target's failures are compared with. An `old` target is the one whose failures are
    news where the other build lacks them: the old version of a comparison.
    """

    seed: int
    timeout: float
    deterministic: bool
    seconds_left: float = float("inf")
    guided: bool = False
    cpu_left: float = float("inf")
    others: Mapping[TargetRequest, TargetRequest] = field(default_factory=dict)
    old: frozenset[TargetRequest] = frozenset()


@dataclass(frozen=True)
class Describe:
    request: TargetRequest


@dataclass(frozen=True)
class Trace:
    """Learns which of the subjects run the diff's code, within `seconds` of CPU."""

    request: TargetRequest
    diff: Diff
    subjects: tuple[str, ...]
    seconds: float


@dataclass(frozen=True)
class Fuzz:
    """Runs an activity's programs with these numbers, or else the `given` ones, each with its origin.

    `paces` has the chosen subjects of every target. Given programs meet each subject `repeats` times, if that is set.
    """

    request: TargetRequest
    activity: str
    numbers: range
    paces: Mapping[TargetRequest, Mapping[str, Pace]]
    knowledge: Knowledge
    seeds: tuple[Program, ...] = ()
    given: tuple[tuple[str, Program], ...] = ()
    repeats: int = 0


@dataclass(frozen=True)
class Triage:
    request: TargetRequest
    group: str
    example: Finding
    known: tuple[Finding, ...]
    seconds: float  # for reduction
    timeout: float  # after which a compilation is a hang
    is_hurried: bool = False  # the timeout is shortened to fit the run
    change: Change | None = None  # as it looked at a glance
    known_changes: tuple[Finding, ...] = ()  # the findings that the other build lacks


@dataclass(frozen=True)
class Recheck:
    """Replays a finding of the baseline, or of an earlier version."""

    request: TargetRequest
    finding: Finding


class SelfRunning(ABC):
    """A job that brings its own code."""

    @abstractmethod
    def run(self, session: WorkerSession, settings: JobSettings, result: JobResult) -> None: ...


Job: TypeAlias = Describe | Trace | Fuzz | Triage | Recheck


@dataclass(frozen=True)
class Description:
    compiler: str
    version: str
    subjects: tuple[Subject, ...]
    skipped: Mapping[str, str]
    build: Build
    untested: str = ""  # a line on the subjects that are lost for want of a package


@dataclass
class Sighting:
    request: TargetRequest
    group: str
    family: str
    finding: str | None
    hits: int = 0
    example: Finding | None = None
    change: Change | None = None


@dataclass
class InternalErrorRecord:
    compiler: str
    message: str
    case: Case | None = None
    hits: int = 1
    script: str = ""


@dataclass
class JobResult:
    """`fatal` stops the run with that message. `lost` means that the worker died with the job."""

    tally: Tally = field(default_factory=Tally)
    seconds: float = 0.0  # all CPU that the job took
    programs: int = 0
    sightings: dict[str, Sighting] = field(default_factory=dict)
    internal_errors: dict[str, InternalErrorRecord] = field(default_factory=dict)
    keep: list[tuple[str, Program]] = field(default_factory=list)  # programs for the corpus, with their origins
    description: Description | None = None
    survey: Survey | None = None
    finding: Finding | None = None
    change: Change | None = None  # of the finding
    replay: Replay | None = None
    out_of_time: bool = False
    fatal: str | None = None
    lost: bool = False
