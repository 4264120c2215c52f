"""What a check concludes."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from qfuzz.targets.compiler import CONSTRUCTION


class Verdict(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    REFUSED = "refused"  # as the compiler documents
    UNDECIDED = "undecided"  # over a budget
    ERROR = "error"  # qfuzz's own fault


class Kind(StrEnum):
    MISCOMPILE = "miscompile"
    CRASH = "crash"
    HANG = "hang"
    INVALID_OUTPUT = "invalid-output"
    ROUNDTRIP = "roundtrip"
    GLOBAL_PHASE = "global-phase"
    DISTRIBUTION = "distribution"
    WRONG_VALUE = "wrong-value"
    PRECISION = "precision"
    UNEXPECTED_REFUSAL = "unexpected-refusal"
    QUALITY = "quality"


# The milder kinds: the output is usable, or there is a clear refusal.
ADVISORY = frozenset({Kind.PRECISION, Kind.UNEXPECTED_REFUSAL, Kind.QUALITY})
WRONG_MEANING = frozenset({Kind.MISCOMPILE, Kind.GLOBAL_PHASE, Kind.PRECISION, Kind.ROUNDTRIP})


@dataclass(frozen=True)
class Judgement:
    """`symptom` is what stays the same between two cases of one failure: a scrubbed message, or a broken rule.

    For a crash, `site` is the innermost frame of the compiler, and `component` the pass that was running.
    A pass is `sampled` when it rests on a sample of inputs, and so is not proved for all.
    """

    verdict: Verdict
    kind: Kind | None = None
    message: str = ""
    symptom: str = ""
    site: str = ""
    component: str | None = None
    distance: float | None = None
    sampled: bool = False
    exit_status: int | None = None  # of a process that died; a negative one is a signal
    blocked: bool = False  # a hang that waits, where others spin
    shots: int = 0  # the fresh ones that confirmed wrong counts

    def same_failure(self, other: Judgement) -> bool:
        """The one test that confirmation, blame, reduction, replay and bisection share."""
        both_fail = self.verdict is other.verdict is Verdict.FAIL
        same_stage = (self.component == CONSTRUCTION) == (other.component == CONSTRUCTION)
        return both_fail and same_stage and (self.kind, self.symptom) == (other.kind, other.symptom)


PASSED = Judgement(Verdict.PASS)
