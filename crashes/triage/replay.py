"""Runs a finding again, on the same compiler or another version of it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from qfuzz.crashes.finding import Finding
from qfuzz.crashes.reduce.trial import judge_afresh
from qfuzz.crashes.triage.rewording import is_rewording
from qfuzz.oracles.examine import Examiner
from qfuzz.oracles.verdict import Judgement, Kind, Verdict
from qfuzz.targets.compiler import Declined
from qfuzz.targets.target import Target

FLAKY_ATTEMPTS = 30
# Fresh hosts are forks with one layout of memory, so a fault that goes by it needs tries in one process too.
WARM_ATTEMPTS = 100
RESTARTS = 4


class Replayed(StrEnum):
    STILL_FAILS = "still fails"
    FIXED = "fixed"
    COULD_NOT_RUN = "could not run"


@dataclass(frozen=True)
class Replay:
    result: Replayed
    detail: str = ""
    failure: Judgement | None = None  # as this version words it


def replay(target: Target, finding: Finding, limit: float) -> Replay:
    """Another failure is neither the bug nor its fix: it may stand in the way."""
    if finding.needs_two_versions:
        return Replay(Replayed.COULD_NOT_RUN, "it needs both versions; run qfuzz regress")
    try:
        for judgement in _tries(Examiner(target, limit), finding):
            if judgement.same_failure(finding.judgement) or is_rewording(finding.judgement, judgement):
                return Replay(Replayed.STILL_FAILS, judgement.message, judgement)
    except Declined as reason:
        return Replay(Replayed.COULD_NOT_RUN, f"this version does not take the case: {reason}")
    if judgement.verdict is Verdict.PASS:
        return Replay(Replayed.FIXED)
    if judgement.verdict is Verdict.REFUSED or (
        judgement.kind is Kind.UNEXPECTED_REFUSAL and finding.kind is Kind.CRASH
    ):
        return Replay(Replayed.FIXED, f"now refused: {judgement.message}")
    return Replay(Replayed.COULD_NOT_RUN, f"{judgement.kind or judgement.verdict}: {judgement.message}")


def _tries(examiner: Examiner, finding: Finding) -> Iterator[Judgement]:
    target, case = examiner.target, finding.case
    for fresh in [True] if finding.hit_rate == 1 else [True] * FLAKY_ATTEMPTS + [False] * WARM_ATTEMPTS:
        yield (judgement := judge_afresh(examiner, case, finding.history) if fresh else examiner.judge(case))
    if target.compiler.hashes_addresses and judgement.verdict is Verdict.PASS:
        for seed in reversed(range(RESTARTS)):  # a set may be ordered by its strings too
            with target.host.restarted(seed):
                judgement = judge_afresh(examiner, case, finding.history)
            yield judgement
