"""Triages a failure on the version that showed it, and replays the result on the other."""

from __future__ import annotations

from dataclasses import replace

from qfuzz.campaign.bench import Bench
from qfuzz.campaign.jobs import Report, Terms
from qfuzz.crashes.finding import Finding, Outcome
from qfuzz.crashes.reduce import Reducer
from qfuzz.crashes.replay import Replayed, replay
from qfuzz.crashes.triage import FIRST_LIMIT_SHARE, MOST_CALLS, triage
from qfuzz.crashes.trial import Trial
from qfuzz.oracles.examine import Examiner
from qfuzz.oracles.verdict import Judgement, Kind, Verdict
from qfuzz.regress.jobs import TriageAndSort
from qfuzz.targets.compiler import Declined
from qfuzz.targets.settings import Case
from qfuzz.targets.target import Target


class OneSidedTrial(Trial):
    """A case must fail on the target, and pass on the other version."""

    def __init__(self, target: Target, other: Target, failure: Judgement, limit: float) -> None:
        super().__init__(target, failure, limit)
        self._other = Examiner(other, limit)

    def shows(self, case: Case, *, fresh: bool = False) -> bool:
        try:
            return super().shows(case, fresh=fresh) and self._other.judge(case).verdict is Verdict.PASS
        except Declined:
            return False


def triage_and_sort(bench: Bench, job: TriageAndSort, terms: Terms, report: Report) -> None:
    target, other, example = bench.target(job.request), bench.target(job.other), job.example
    limit = terms.timeout * FIRST_LIMIT_SHARE
    # Without its script a known finding lends only its id, so what is sorted is always this failure's own case.
    known = [replace(finding, script="") for finding in job.known]

    def triaged(case: Case, seconds: float) -> Finding:
        return triage(
            target,
            case,
            example.judgement,
            seconds=seconds,
            timeout=terms.timeout,
            history=example.history,
            known=known,
            origin=example.origin,
        )

    finding = triaged(example.case, job.seconds)
    if finding.script and finding.outcome in (Outcome.CONFIRMED, Outcome.FLAKY):
        report.replay = replay(other, finding, limit)
        unreduced = replace(finding, case=example.case, judgement=example.judgement)
        if report.replay.result is Replayed.COULD_NOT_RUN:  # the blamed pass may exist in one version only
            report.replay = replay(other, unreduced, limit)
        elif report.replay.result is Replayed.STILL_FAILS and _may_have_slipped(example.case, finding):
            trial = OneSidedTrial(target, other, example.judgement, limit)
            if all(trial.shows(example.case) for _ in range(3)):
                trial.allow(seconds=job.seconds, calls=MOST_CALLS)
                reducer = Reducer(example.case, trial)
                apart = replace(triaged(reducer.run(), 0), minimal=reducer.finished)
                if apart.outcome is Outcome.CONFIRMED:
                    finding, report.replay = apart, replay(other, apart, limit)
    report.finding = finding


def _may_have_slipped(case: Case, finding: Finding) -> bool:
    """Whether reduction may have gone over to a bug that both versions have in the same pass.

    In a pipeline, one version may merely not lead the faulty pass to its fault, which is no change in that pass.
    """
    is_alone = [step.name for step in case.settings.steps] == [finding.component]
    return is_alone and finding.hit_rate == 1 and not finding.history and finding.kind is not Kind.HANG
