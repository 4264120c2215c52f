"""Shares a campaign's time among the subjects that run a diff's code, and says what none of them ran."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from qfuzz.changed.diff import Diff
from qfuzz.changed.names import is_auxiliary
from qfuzz.targets.request import TargetRequest

MOST_NAMED = 5


@dataclass(frozen=True)
class Reach:
    """Who runs one changed function or file. `weights` add up to 1, and may be a guess where it is not reached."""

    path: PurePosixPath
    function: str = ""
    weights: Mapping[str, float] = field(default_factory=dict)
    is_reached: bool = False
    remark: str = ""

    def __str__(self) -> str:
        return f"{self.path}{f' ({self.function})' * bool(self.function)}: {self.remark}"


@dataclass(frozen=True)
class Survey:
    """What one target makes of a diff. In `without_code`, only comments and docstrings change."""

    reaches: tuple[Reach, ...] = ()
    without_code: frozenset[PurePosixPath] = frozenset()


@dataclass(frozen=True)
class Plan:
    """`subjects` is empty for a diff with no code of the compiler. `unreached` and `notices` are lines for the user."""

    subjects: dict[TargetRequest, dict[str, float]]
    notices: tuple[str, ...]
    unreached: tuple[str, ...] = ()
    reaches_nothing: bool = False  # though code has changed


def plan(
    diff: Diff, surveys: Mapping[TargetRequest, Survey], subjects: Mapping[TargetRequest, Mapping[str, float]]
) -> Plan:
    """`subjects` holds the usual shares. Each changed function gets the same time."""
    reaches = [(request, reach) for request, survey in surveys.items() for reach in survey.reaches]
    reached = {(reach.path, reach.function) for _, reach in reaches if reach.is_reached}
    reaches = [pair for pair in reaches if pair[1].is_reached or (pair[1].path, pair[1].function) not in reached]
    placed = {reach.path for _, reach in reaches}.union(*(survey.without_code for survey in surveys.values()))
    strays = [file.path for file in diff.files if file.path not in placed and not is_auxiliary(file.path)]
    if not reaches and not strays:
        return Plan({}, ("the diff changes no code of the compiler, so there is nothing to test",))
    weights: defaultdict[TargetRequest, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    for request, reach in reaches:
        for name, weight in (reach.weights or normalised(subjects[request])).items():
            weights[request][name] += weight
    chosen = {request: normalised(shares) for request, shares in (weights or subjects).items()}
    unreached = [str(reach) for _, reach in reaches if not reach.is_reached]
    unreached += [f"{path}: no target has this file" for path in strays]
    notices = [f"{request.text} spends its time on {_largest(shares)}" for request, shares in chosen.items()]
    notices += [str(reach) for _, reach in reaches if reach.is_reached and reach.remark]
    return Plan(chosen, tuple(dict.fromkeys(notices)), tuple(dict.fromkeys(unreached)), not reached)


def normalised(weights: Mapping[str, float]) -> dict[str, float]:
    total = sum(weights.values())
    return {name: weight / total for name, weight in weights.items()} if total else {}


def _largest(shares: Mapping[str, float]) -> str:
    names = sorted(shares, key=lambda name: -shares[name])
    more = f" and {len(names) - MOST_NAMED} more" * (len(names) > MOST_NAMED)
    return ", ".join(f"{name} ({shares[name]:.0%})" for name in names[:MOST_NAMED]) + more
