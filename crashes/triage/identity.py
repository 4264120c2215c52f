"""Which listed or earlier bug a failure is, if any."""

from __future__ import annotations

import weakref
from collections.abc import Iterator, Sequence
from dataclasses import replace

from qfuzz.crashes import bucket
from qfuzz.crashes.finding import Finding
from qfuzz.crashes.reduce.trial import Trial
from qfuzz.crashes.trigger.evidence import explains, survivor, without
from qfuzz.crashes.trigger.learning import learn_trigger
from qfuzz.crashes.trigger.needs import EARLIER_STEP, OPTION, Trigger, encode_trigger
from qfuzz.oracles.conformance import UNREADABLE_TEXT
from qfuzz.oracles.verdict import Judgement, Kind, Verdict
from qfuzz.targets.compiler import Declined
from qfuzz.targets.settings import Case
from qfuzz.targets.target import Target

LEARNING_SECONDS = 3.0  # of CPU; a tenth of a second is usual
FLAKY_ATTEMPTS = 16
_INCIDENTAL = ("wide gate", "own condition")  # reduction merges bits, so one that is written and read may be the latter
_learnt: weakref.WeakKeyDictionary[Target, dict[Case, Trigger | None]] = weakref.WeakKeyDictionary()


def with_trigger(target: Target, finding: Finding, limit: float) -> Finding:
    """One that was stored without a trigger gets it from its case, if that fails on this target."""
    if finding.trigger is not None or finding.kind in (Kind.HANG, Kind.QUALITY) or not finding.minimal:
        return finding
    if finding.case not in (learnt := _learnt.setdefault(target, {})):
        trial = Trial(target, finding.judgement, limit)
        trial.history, trial.attempts = finding.history, 1 if finding.hit_rate == 1 else FLAKY_ATTEMPTS
        is_shown = trial.shows(finding.case)
        trial.allow(seconds=LEARNING_SECONDS)
        learnt[finding.case] = learn_trigger(finding.case, trial) if is_shown else None
    return replace(finding, trigger=learnt[finding.case])


class KnownBugs:
    """The findings that the trial's failure may be. Where several fit, the earlier one wins."""

    def __init__(self, known: Sequence[Finding], trial: Trial) -> None:
        self.trial, self.compiler = trial, trial.target.compiler
        self.known = [other for other in known if other.compiler == self.compiler.name]

    def triggers(self, component: str) -> dict[str, Trigger]:
        """Of the bugs that fail in this way in this component."""
        rivals = self._rivals(component) if bucket.needs_trigger(self.trial.failure) else ()
        return {other.id: other.trigger for other in rivals if other.trigger}

    def explaining(self, case: Case, component: str) -> Finding | None:
        """The steady bug whose telling trigger the failure is seen to need, each part of it. Raises `Spent`."""
        for other in self._rivals(component) if bucket.needs_trigger(self.trial.failure) else ():
            trigger, is_steady = other.trigger, other.hit_rate == 1 and not other.history
            if is_steady and other.minimal and trigger and trigger.is_telling and trigger.present(case):
                stops = (without(need, case, self.trial.recurs)[1] is False for need in trigger.needs)
                return other if all(stops) else None
        return None

    def _rivals(self, component: str, identity: str = "") -> list[Finding]:
        alike = (
            other
            for other in self.known
            if other.id == identity
            or (other.component == component and other.judgement.same_failure(self.trial.failure))
        )
        rivals = (with_trigger(self.trial.target, other, self.trial.examiner.limit) for other in alike)
        return sorted(rivals, key=lambda other: other.id != identity)

    def identify(self, finding: Finding, seconds: float) -> tuple[Finding, Finding | None]:
        """The reduced finding with its bug's id and trigger, and the known finding of that bug."""
        rivals = self._rivals(finding.component, finding.id)
        twin = next((other for other in rivals if self._is(other, finding)), None)
        if twin is None:
            self.trial.allow(seconds=min(seconds, LEARNING_SECONDS))
            finding = replace(finding, trigger=finding.trigger or learn_trigger(finding.case, self.trial))
            self.trial.allow()
            if any(other.id == finding.id for other in self.known):
                needs = encode_trigger(finding.trigger or Trigger())
                finding = replace(finding, id=bucket.short_hash(finding.id, *needs))
            twin = next(self._in_another_form(finding, rivals), None)
        return finding if twin is None else replace(finding, id=twin.id, trigger=twin.trigger), twin

    def _is(self, other: Finding, finding: Finding) -> bool:
        if not bucket.needs_trigger(finding.judgement):
            return other.id == finding.id
        if other.trigger:
            return explains(other.trigger, finding.case, self.trial.recurs)
        # A reduction that was cut short leaves traits that the failure does not need, so its own shape says little.
        return other.id == finding.id or (not finding.minimal and other.shape in bucket.traits_of(finding.case.program))

    def _in_another_form(self, finding: Finding, rivals: Sequence[Finding]) -> Iterator[Finding]:
        yield from (other for other in self.known if other.id == finding.id)
        yield from (other for other in rivals if self._is_plainer_form(other, finding))
        yield from (other for other in self.known if self._is_other_effect(other, finding))
        yield from (other for other in self.known if self._is_in_shared_code(other, finding))

    def _is_plainer_form(self, other: Finding, finding: Finding) -> bool:
        """Reduction may stop short of the plainest case, and then a trigger holds more than its bug needs.

        A plainer form needs the core of the trigger, and nothing that the known case lacks. But if that case now fails
        without its trigger, the bug has spread since, which is news.
        """
        own = finding.trigger.needs if finding.trigger and finding.minimal else ()
        if not other.trigger or not all(need.kind == "wide gate" or need.present(other.case) for need in own):
            return False
        needs_core = explains(Trigger((other.trigger.core,)), finding.case, self.trial.recurs)
        return needs_core and survivor(other.trigger, other.case, self.trial.recurs) is None

    def _is_other_effect(self, other: Finding, finding: Finding) -> bool:
        """One fault may give a wrong result here and a malformed one there, or errors in several wordings."""
        ours, theirs, trigger = finding.judgement, other.judgement, other.trigger
        if other.component != finding.component or not trigger or not trigger.is_telling or ours.same_failure(theirs):
            return False
        if _may_pass_for(finding.kind, other.kind):
            # Any fault of a pass needs the gates that it works on.
            if trigger.core.is_of_gates and ours.kind is not Kind.PRECISION:
                return False
            are_both_named = bool(ours.symptom and theirs.symptom)
        elif _error_class(ours) and (_error_class(ours), ours.site) == (_error_class(theirs), theirs.site):
            are_both_named = True
        else:
            return False
        # Two symptoms speak for two bugs, so then each case must have the other's trigger.
        if are_both_named and not (finding.trigger and finding.trigger.present(other.case)):
            return False
        return explains(trigger, finding.case, self.trial.recurs) and not self._is_mended(other)

    def _is_mended(self, other: Finding) -> bool:
        """A bug whose own case passes here has no other effect either."""
        try:
            is_steady = other.hit_rate == 1 and not other.history and not self.compiler.hashes_addresses
            return is_steady and self.trial.examiner.judge(other.case).verdict is Verdict.PASS
        except Declined:
            return False

    def _is_in_shared_code(self, other: Finding, finding: Finding) -> bool:
        """Where passes share code, one bug's program fails in the same way under the other's settings."""
        if other.component == finding.component or not self.compiler.may_share_code(other.component, finding.component):
            return False
        is_alike = other.judgement.same_failure(finding.judgement)
        crossings = (self._fails_under(one.case, two.case) for one, two in ((other, finding), (finding, other)))
        if not other.trigger or finding.kind is Kind.HANG:
            return (
                is_alike
                and (other.shape == finding.shape or not bucket.needs_shape(other.judgement))
                and all(crossings)
            )
        # Each pass has options and preconditions of its own.
        trigger = Trigger(tuple(need for need in other.trigger.needs if need.kind not in (OPTION, EARLIER_STEP)))
        if not (is_alike or _may_pass_for(finding.kind, other.kind)) or not trigger.present(finding.case):
            return False
        is_shared = any(crossings) if trigger.is_telling else is_alike and all(crossings)
        return is_shared and (not trigger or explains(trigger, finding.case, self.trial.recurs))

    def _fails_under(self, case: Case, other: Case) -> bool:
        own, theirs = case.settings, other.settings
        with_their_pass = replace(own, steps=own.steps[:-1] + theirs.steps[-1:])
        choices = dict.fromkeys([theirs, replace(theirs, device=own.device), with_their_pass])
        return any(self.trial.recurs(Case(case.program, settings)) for settings in choices)


def resembles(finding: Finding, listed: Finding) -> bool:
    """Whether a reduced case has a part of a bug's trigger, or an error in the same words."""
    symptom = finding.judgement.symptom
    if symptom == listed.judgement.symptom and (_error_class(finding.judgement) or symptom.startswith(UNREADABLE_TEXT)):
        return True
    needs = listed.trigger.needs if listed.trigger else ()
    if all(need.is_of_gates for need in needs):
        return finding.shape == listed.shape
    return any(need.present(finding.case) for need in needs if not need.is_of_gates)


def differs_only_in_gates(finding: Finding, listed: Finding) -> bool:
    """Whether both fail alike in one pass, and need the same but for gates. Any fault needs some gates."""
    if finding.component != listed.component or not finding.judgement.same_failure(listed.judgement):
        return False
    ours, theirs = (
        {need for need in one.trigger.needs if not need.is_of_gates and need.kind not in _INCIDENTAL}
        if one.trigger
        else ()
        for one in (finding, listed)
    )
    return bool(ours) and ours == theirs


def _may_pass_for(kind: Kind, known: Kind) -> bool:
    """Of two wrong results. A slight one, of phase or precision, never stands for one that is graver."""
    slight = (Kind.PRECISION, Kind.GLOBAL_PHASE)
    is_graver = known in slight and kind not in slight[: slight.index(known) + 1]
    return {kind, known} <= bucket.WRONG_RESULTS and not is_graver


def _error_class(failure: Judgement) -> str:
    """Corrupt memory kills a process with one signal or another."""
    if failure.kind not in (Kind.CRASH, Kind.UNEXPECTED_REFUSAL):
        return ""
    return "death" if failure.exit_status is not None else failure.symptom.partition(":")[0]
