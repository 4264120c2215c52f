"""What the coordinator and its workers send each other. Workers share no disk with it, so a job holds all it needs."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from qfuzz.campaign.clusters import Knowledge
from qfuzz.campaign.tally import Tally
from qfuzz.crashes.finding import Finding
from qfuzz.crashes.replay import Replay
from qfuzz.program.form import Program
from qfuzz.targets.compiler import Subject
from qfuzz.targets.request import TargetRequest
from qfuzz.targets.settings import Case


class Pace(NamedTuple):
    """How a subject has fared so far: its weight, how often it was tried, and what that cost."""

    share: float
    attempts: float = 0.0
    seconds: float = 0.0
    forgiven: float = 0.0  # further seconds, which were taken for warming up


@dataclass(frozen=True)
class Terms:
    """What all jobs of a run share. `seconds_left` is wall-clock time, after which a job returns what it has."""

    seed: int
    timeout: float
    deterministic: bool
    seconds_left: float = float("inf")
    guided: bool = False


@dataclass(frozen=True)
class Describe:
    request: TargetRequest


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
    cluster: str
    example: Finding
    known: tuple[Finding, ...]
    seconds: float


@dataclass(frozen=True)
class Recheck:
    """Replays a finding of the baseline, or of an earlier version."""

    request: TargetRequest
    finding: Finding


Job: TypeAlias = Describe | Fuzz | Triage | Recheck


@dataclass(frozen=True)
class Description:
    compiler: str
    version: str
    subjects: tuple[Subject, ...]
    skipped: Mapping[str, str]


@dataclass
class Sighting:
    request: TargetRequest
    cluster: str
    family: str
    finding: str | None
    hits: int = 0
    example: Finding | None = None


@dataclass
class Mistake:
    compiler: str
    message: str
    case: Case | None = None
    hits: int = 1
    script: str = ""


@dataclass
class Report:
    """`fatal` stops the run with that message. `lost` means that the worker died with the job."""

    tally: Tally = field(default_factory=Tally)
    seconds: float = 0.0  # all CPU that the job took
    programs: int = 0
    sightings: dict[str, Sighting] = field(default_factory=dict)
    mistakes: dict[str, Mistake] = field(default_factory=dict)
    keep: list[tuple[str, Program]] = field(default_factory=list)  # programs for the corpus, with their origins
    description: Description | None = None
    finding: Finding | None = None
    replay: Replay | None = None
    out_of_time: bool = False
    fatal: str | None = None
    lost: bool = False
