"""What the subjects of the category `quality` claim. No compiler promises this, so a failure is only advice."""

from __future__ import annotations

from dataclasses import dataclass

from qfuzz.targets.claims import Claim
from qfuzz.targets.settings import Settings

PREFIX, TIMING_PREFIX = "quality.", "quality.time-by-"


def is_quality_check(settings: Settings, prefix: str = PREFIX) -> bool:
    return bool(settings.steps) and settings.steps[-1].name.startswith(prefix)


@dataclass(frozen=True)
class Advice(Claim):
    """`symptom` says in fixed words what `component` does badly. Together they make one finding."""

    component: str
    symptom: str


@dataclass(frozen=True)
class NearTheBest(Advice):
    """The `actual` cost is not far above the `achievable` one, which is that of `compiled`.

    It is far above when it is half as much again, and `slack` more.
    """

    unit: str
    slack: float
    results = ("actual", "achievable")
    FACTOR = 1.5


class Scales(Advice):
    """`timing` holds a size, the CPU seconds at that size, and the factor by which they grew from half the size."""

    results = ("timing",)
    # Cubic growth gives 8. A script asks for less than the oracle, so that noise cannot part the two.
    EXPLOSIVE, SHOWN = 12, 8
