"""What a verdict is worth where the compiler was given something else than, or more than, it answers for."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from qfuzz.oracles import crash
from qfuzz.oracles.verdict import Judgement, Kind, Verdict
from qfuzz.program.form import Program
from qfuzz.program.validate import is_valid
from qfuzz.targets.compiler import Declined
from qfuzz.targets.host.answers import Raised
from qfuzz.targets.own.offer import Offer
from qfuzz.targets.own.promise import without_implied
from qfuzz.targets.settings import Case
from qfuzz.targets.target import Target

NOT_OFFERED_AGAIN = "not offered again"
_BORROWS = "right only from all zeros; if the pass borrows qubits, state from-zero in its contract"


def reconsidered(
    target: Target, case: Case, judgement: Judgement, limit: float, from_zero: Callable[[], Judgement | None]
) -> Judgement:
    """`from_zero` judges the same output on the all-zero input alone."""
    if judgement.verdict is Verdict.PASS:
        if names := target.compiler.stand_ins(case.program):
            return Judgement(
                Verdict.UNDECIDED, message=f"a plain gate stood in for {names[0]}, which qfuzz cannot copy"
            )
        return judgement
    offer = target.compiler.offer(case.settings)
    if offer is not None and judgement.exit_status is not None and ": " in judgement.symptom:
        return replace(judgement, site=case.settings.steps[-1].name)  # last words alone would make its id
    if offer is None or not offer.further(case.program):
        return judgement
    if judgement.kind is Kind.MISCOMPILE and offer.may_borrow(case.program):
        weaker = from_zero()
        return judgement if weaker is None or weaker.kind else Judgement(Verdict.UNDECIDED, message=_BORROWS)
    is_refusal = judgement.verdict is Verdict.REFUSED or judgement.kind is Kind.UNEXPECTED_REFUSAL
    is_refusal |= judgement.kind is Kind.CRASH and _raises_value_error_itself(target, case, judgement, limit)
    if not is_refusal or not (needed := _needed(target, case, judgement, offer, limit)):
        return judgement
    offer.withdrawn.append(needed)
    whose = case.settings.steps[-1].name
    return Judgement(
        Verdict.REFUSED, message=f"{'+'.join(sorted(needed))} is refused, and {NOT_OFFERED_AGAIN} to {whose}"
    )


def _error_on(target: Target, case: Case, limit: float) -> Raised | None:
    try:
        (reply,) = target.run(case.program, [target.compiler.recipe(case.program, case.settings)], limit)
    except Declined:
        return None
    return reply.answer if isinstance(reply.answer, Raised) else None


def _raises_value_error_itself(target: Target, case: Case, failure: Judgement, limit: float) -> bool:
    """That is Python's usual way to turn an input down. One from a library or a failed unpacking is an accident."""
    package = case.settings.steps[-1].name.partition(":")[0].partition(".")[0]
    error = _error_on(target, case, limit) if failure.site.startswith(f"{package}.") else None
    if error is None or not error.by_statement:
        return False
    return "ValueError" in error.classes and error.frames[-1][0].partition(".")[0] == package


def _needed(target: Target, case: Case, refusal: Judgement, offer: Offer, limit: float) -> frozenset[str]:
    """The further features and gates without which this refusal goes away. There are none if it needs none."""

    def is_refused(program: Program) -> bool:
        if (error := _error_on(target, replace(case, program=program), limit)) is None:
            return False
        return _wording(crash.judge_exception(error, target.compiler, case.settings)) == _wording(refusal)

    program = case.program
    for name in 2 * sorted(offer.further(program)):  # one may come out only after another
        if name in offer.further(program):
            plainer = offer.without(program, name)
            if offer.further(plainer) < offer.further(program) and is_valid(plainer) and is_refused(plainer):
                program = plainer
    return without_implied(offer.further(program))


def _wording(refusal: Judgement) -> Judgement:
    return replace(refusal, message=refusal.symptom or crash.scrub(refusal.message))
