"""The oracles for missed optimisations and for time that explodes."""

from __future__ import annotations

from typing import Any

from qfuzz.oracles.claims import Given, judge_claim
from qfuzz.oracles.limits import Undecided
from qfuzz.oracles.verdict import PASSED, Judgement, Kind, Verdict
from qfuzz.targets.claims import SameCircuit
from qfuzz.targets.host.answers import Answer, Observed
from qfuzz.targets.quality.claims import Advice, NearTheBest, Scales

SLOW = 0.15  # CPU seconds; shorter times say too little


def as_advice(judgement: Judgement) -> Judgement:
    """A crash or a wrong result leaves no cost to compare. The subjects that make the same calls report those."""
    if judgement.verdict is not Verdict.FAIL or judgement.kind is Kind.QUALITY:
        return judgement
    return Judgement(Verdict.UNDECIDED, message=f"{judgement.kind} in place of a cost: {judgement.message}")


def _results(answer: Answer) -> list[Any]:
    if not isinstance(answer, Observed):
        raise Undecided("qfuzz cannot read the output")
    return answer.results


def _failure(claim: Advice, message: str) -> Judgement:
    return Judgement(Verdict.FAIL, Kind.QUALITY, message, claim.symptom, component=claim.component)


@judge_claim.register
def _near_the_best(claim: NearTheBest, given: Given, answer: Answer) -> Judgement:
    actual, achievable = _results(answer)
    if actual < claim.FACTOR * achievable + claim.slack:
        return PASSED
    # A cost is achievable only if the circuit that has it is right.
    if (rival := judge_claim(SameCircuit(claim.contract), given, answer)).verdict is not Verdict.PASS:
        return rival
    return _failure(claim, f"{claim.symptom}: {actual:.3g} against {achievable:.3g}")


@judge_claim.register
def _scales(claim: Scales, given: Given, answer: Answer) -> Judgement:
    ((size, seconds, factor),) = _results(answer)
    if seconds < SLOW or factor < claim.EXPLOSIVE:
        return PASSED
    return _failure(claim, f"{claim.symptom}: {seconds:.2f} s at size {size}, {factor:.0f} times that at half the size")
