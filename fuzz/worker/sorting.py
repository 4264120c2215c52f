"""In a worker: triages a failure, and sorts it by what the other build makes of the same case."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass
from typing import NamedTuple

from qfuzz.crashes.finding import Change, Finding, Outcome
from qfuzz.crashes.triage.other_build import Likeness, likeness, settled_likeness
from qfuzz.crashes.triage.steps import FIRST_LIMIT_SHARE, triage
from qfuzz.oracles.examine import Examiner
from qfuzz.oracles.verdict import Judgement, Kind
from qfuzz.targets.compiler import Declined
from qfuzz.targets.request import TargetRequest
from qfuzz.targets.settings import Case
from qfuzz.targets.target import Target
from qfuzz.worker.messages import Job, JobResult, JobSettings
from qfuzz.worker.session import WorkerSession


class Triaged(NamedTuple):
    finding: Finding
    change: Change | None


@dataclass(frozen=True)
class Triage(Job[Triaged]):
    """Without a value, the failure is still open."""

    purpose = "triage"
    group: str
    example: Finding
    known: tuple[Finding, ...]
    seconds: float  # for reduction
    timeout: float  # after which a compilation is a hang
    is_hurried: bool = False  # the reduction is shortened too, to fit the run
    change: Change | None = None  # as it looked at a glance
    known_changes: tuple[Finding, ...] = ()  # the findings that the other build lacks

    @property
    def case(self) -> Case:
        return self.example.case

    def run(self, session: WorkerSession, settings: JobSettings, result: JobResult[Triaged]) -> None:
        finding, change = _triage_and_sort(session, self, settings)
        result.value = None if finding is None else Triaged(finding, change)


def _examiners(session: WorkerSession, settings: JobSettings, request: TargetRequest) -> tuple[Examiner, Examiner]:
    limit = settings.timeout * FIRST_LIMIT_SHARE
    return Examiner(session.target(request), limit), Examiner(session.target(settings.others[request]), limit)


def _as_change(found: Likeness, is_old: bool) -> Change:
    if found is Likeness.SAME:
        return Change.UNCHANGED
    if is_old:
        return Change.FIXED if found is Likeness.HANDLED else Change.UNSORTED
    return Change.INTRODUCED if found.is_change else Change.UNSORTED


def change_at_a_glance(
    session: WorkerSession, settings: JobSettings, request: TargetRequest, case: Case, failure: Judgement
) -> Change | None:
    """None where the target has no other build."""
    if request not in settings.others:
        return None
    own, other = _examiners(session, settings, request)
    if failure.kind is Kind.HANG:  # it may have been given less than the usual limit
        other.limit = min(other.limit, other.target.compiler.patience(case.program, case.settings) or other.limit)
    return _as_change(likeness(own, other, case, failure), request in settings.old)


def _triage_and_sort(
    session: WorkerSession, job: Triage, settings: JobSettings
) -> tuple[Finding | None, Change | None]:
    target, example, change = session.target(job.request), job.example, job.change
    if job.request not in settings.others or change is None:
        return _triage(target, job, settings, None), change

    def settled(finding: Finding) -> Change:
        found = settled_likeness(own, other, finding.case, finding.judgement, finding.history)
        return _as_change(found, job.request in settings.old)

    own, other = _examiners(session, settings, job.request)
    change = change if change is Change.UNCHANGED else settled(example)
    is_one_sided = change in (Change.INTRODUCED, Change.FIXED)
    finding = _triage(target, job, settings, other.target if is_one_sided else None)
    if finding is not None and finding.script and not is_one_sided:
        # The other build may take the reduced case though it declined the whole, and reduction may slip to a new bug.
        reduced = settled(finding)
        change = change if reduced is Change.UNSORTED else reduced
    return finding, change


def _triage(target: Target, job: Triage, settings: JobSettings, unlike: Target | None) -> Finding | None:
    example = job.example
    finding = triage(
        target,
        example.case,
        example.judgement,
        seconds=job.seconds,
        timeout=job.timeout,
        limit=None if job.is_hurried else settings.timeout * FIRST_LIMIT_SHARE,
        history=example.history,
        known=job.known if unlike is None else job.known_changes,
        origin=example.origin,
        unlike=unlike,
    )
    if finding.outcome is Outcome.DISMISSED and job.is_hurried:
        # A hurried reduction may end at a case that is merely slow, which does not clear the one that it began with.
        with contextlib.suppress(Declined):  # its guard was what took so long
            if Examiner(target, job.timeout).judge(example.case).kind is Kind.HANG:
                return None
    return finding
