"""From one failing case to a finding: confirm in a fresh host, blame, reduce, bucket, and prove by script."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Sequence
from dataclasses import replace
from math import inf

from qfuzz.crashes import bucket
from qfuzz.crashes.finding import Finding, Outcome
from qfuzz.crashes.reduce.reducer import Reducer
from qfuzz.crashes.reduce.size import size_of
from qfuzz.crashes.reduce.trial import Spent, Trial
from qfuzz.crashes.reproducer.prove import FIRST_LIMIT_SHARE, RECHECKS, describe_witness, prove  # noqa: F401
from qfuzz.crashes.stored import is_foreign
from qfuzz.crashes.triage.blame import blame, hanging_pass
from qfuzz.crashes.triage.culprits import with_culprit
from qfuzz.crashes.triage.identity import KnownBugs, with_trigger
from qfuzz.crashes.triage.inside import look_inside
from qfuzz.crashes.triage.other_build import ChangeTrial
from qfuzz.crashes.triage.rewording import reworded_crash
from qfuzz.crashes.trigger.evidence import gains, sift
from qfuzz.oracles.crash import hang
from qfuzz.oracles.verdict import ADVISORY, Judgement, Kind, Verdict
from qfuzz.program.form import Program
from qfuzz.program.walk import count_ops
from qfuzz.targets.calls.form import statements_of
from qfuzz.targets.compiler import CONSTRUCTION, Declined
from qfuzz.targets.quality.claims import TIMING_PREFIX, is_quality_check
from qfuzz.targets.settings import Case, Settings, Step
from qfuzz.targets.target import Target

RESTARTS = 4
MOST_CALLS = 1500
SHORTEST_HANG_LIMIT = 0.3  # CPU seconds; the first call in a fresh process can take a good part of this


def may_hang(program: Program) -> bool:
    """On a larger program, a sound pass may simply be slow."""
    return count_ops(program) <= 40 and program.num_qubits <= 10


def untriaged(
    target: Target, case: Case, failure: Judgement, history: Sequence[Case] = (), origin: str = ""
) -> Finding:
    component = failure.component or (case.settings.steps[-1].name if case.settings.steps else CONSTRUCTION)
    name = target.compiler.name
    identity = bucket.finding_id(name, failure, component, "")
    finding = Finding(identity, name, target.version, Outcome.UNTRIAGED, failure, component, "", case, tuple(history))
    subjects = (target.compiler.subjects.get(step.name) for step in case.settings.steps)
    return replace(finding, origin=origin, in_preset=any(one and one.category == "preset" for one in subjects))


def triage(
    target: Target,
    case: Case,
    failure: Judgement,
    *,
    seconds: float = 10.0,
    timeout: float = 30.0,
    limit: float | None = None,
    history: Sequence[Case] = (),
    known: Sequence[Finding] = (),
    origin: str = "",
    unlike: Target | None = None,
) -> Finding:
    """Reduction stops after `seconds` of CPU. A case that turns out to be one of `known` gets that finding's id.

    `history` holds what the host compiled before; it is kept only if the failure needs it. With `unlike`, the case
    stays one on which that other build does something else. `limit` is the CPU time of one attempt.
    """
    finding = untriaged(target, case, failure, origin=origin)
    is_hang = failure.kind is Kind.HANG
    # Reduction takes such a case to the edge of its limit, so it is not asked to be steady there.
    is_timed = is_hang or is_quality_check(case.settings, TIMING_PREFIX)
    limit = limit or timeout * FIRST_LIMIT_SHARE
    trial = Trial(target, failure, limit) if unlike is None else ChangeTrial(target, failure, limit, unlike)
    # A user's pass may set off the very failure of a bug of the SDK, which must not excuse it.
    is_own = target.compiler.offer(case.settings) is not None
    rivals = [other for other in known if (target.compiler.offer(other.case.settings) is not None) == is_own]
    if (listed := _listed_error(finding, rivals, trial) or reworded_crash(finding, rivals, trial.shows)) is not None:
        listed = with_trigger(target, replace(listed, judgement=trial.failure), limit)
        return prove(target, replace(listed, origin=origin), timeout)
    if not is_timed and not _confirm(case, trial, history) and not _confirm_after_restart(case, trial):
        note = f"It did not recur in {RECHECKS + RESTARTS} fresh processes."
        return replace(finding, outcome=Outcome.FLAKY, hit_rate=1 / (RECHECKS + RESTARTS + 1), note=note)
    if is_timed and (statements_of(case.settings) or not trial.shows(case)):  # calls that hang are not rehearsed
        return replace(finding, outcome=Outcome.DISMISSED)
    if is_hang:
        # Every step that keeps the hang costs the whole limit.
        trial.examiner.limit = min(
            max(limit / 5, min(limit, SHORTEST_HANG_LIMIT)),
            target.compiler.patience(case.program, case.settings) or inf,
        )
    bugs = KnownBugs(rivals, trial)
    trial.allow(seconds=seconds, calls=MOST_CALLS)
    isolated, component = blame(case, trial)
    if (twin := _explained(isolated, component, trial, bugs)) is not None:
        return twin if _is_proved(twin, target) else prove(target, replace(twin, origin=origin), timeout)
    reduced, component, minimal = _shrink(isolated, component, trial, bugs)
    trial.allow()
    if not is_timed and not trial.always_fresh and not trial.shows(reduced, fresh=True) and trial.attempts == 1:
        # The reduced case leaned on what the attempts before it had left in the process, or fails only at times.
        trial.always_fresh, trial.attempts = True, 2
        trial.allow(seconds=seconds, calls=MOST_CALLS)
        reduced, component, minimal = _shrink(*blame(case, trial), trial, bugs)
    # A wrong gate with a small angle looks like lost precision, until reduction tries a plainer angle.
    if (cause := trial.graver or _spoilt_input(reduced, trial)) is not None and trial.accepts(*cause):
        return triage(target, *cause, seconds=seconds, timeout=timeout, known=known, origin=origin, unlike=unlike)
    if is_hang:
        component = target.compiler.hang_suspect(reduced.settings) or hanging_pass(reduced, trial) or component
        trial.failure = replace(trial.failure, message=hang(timeout, trial.failure.blocked).message)
    if target.compiler.offer(reduced.settings) is not None:
        component, cause = look_inside(reduced, component, trial, known)
        if cause is not None and trial.accepts(*cause):
            return triage(target, *cause, seconds=seconds, timeout=timeout, known=known, origin=origin, unlike=unlike)
    shape = bucket.shape_of(reduced, target.compiler, trial.failure.kind)
    identity = bucket.finding_id(finding.compiler, trial.failure, component, shape)
    finding = replace(finding, id=identity, judgement=trial.failure, component=component, shape=shape, case=reduced)
    finding = replace(finding, history=trial.history, minimal=minimal)
    trial.allow()
    finding, twin = bugs.identify(finding, max(seconds, 1))
    if twin is None and (blamed := with_culprit(finding, trial)) is not None and blamed.component != component:
        finding, twin = bugs.identify(blamed, max(seconds, 1))
    if twin is None and minimal and (cause := _broken_object(reduced, trial)) is not None and trial.accepts(*cause):
        return triage(target, *cause, seconds=seconds, timeout=timeout, known=known, origin=origin, unlike=unlike)
    if twin is not None:
        is_better = not is_hang and twin.component == component and size_of(reduced) < size_of(twin.case)
        if _is_proved(twin, target) and not is_better:
            return twin
        if is_hang and twin.version == finding.version:  # a baseline's hang has had its long limit on this version
            return prove(target, twin, timeout, trusted=True)
    return prove(target, replace(finding, hit_rate=1.0 if is_timed else _hit_rate(reduced, trial)), timeout)


def _listed_error(finding: Finding, known: Sequence[Finding], trial: Trial) -> Finding | None:
    """Reduction keeps a weakness, or an error that names its bug, so a baseline's case for it can serve as it is."""
    if not bucket.names_its_cause(finding.judgement) and finding.kind is not Kind.QUALITY:
        return None
    listed = next((other for other in known if other.id == finding.id), None)
    if listed is None or listed.script or listed.history or listed.hit_rate < 1:
        return None
    return listed if trial.shows(listed.case) else None


def _confirm(case: Case, trial: Trial, history: Sequence[Case]) -> bool:
    if trial.shows(case, fresh=True):
        if not trial.shows(case):  # it may need a process that has done nothing, as when a counter must be at zero
            trial.always_fresh, trial.attempts = True, 2
        return True
    if any(trial.shows(case, fresh=True) for _ in range(RECHECKS - 1)):
        trial.attempts = 4
        return True
    trial.history = tuple(history)
    if not history or not trial.shows(case):
        return False
    chunk = len(history)
    trial.allow(calls=100)
    with contextlib.suppress(Spent):
        while chunk := chunk // 2:
            for start in reversed(range(0, len(trial.history), chunk)):
                needed, trial.history = trial.history, trial.history[:start] + trial.history[start + chunk :]
                try:
                    needed = trial.history if trial.history and trial.shows(case) else needed
                finally:
                    trial.history = needed
    return True


def _confirm_after_restart(case: Case, trial: Trial) -> bool:
    """Forks share their addresses, by which a set may be ordered, and the failure may come from another host."""
    trial.history = ()
    for _ in range(RESTARTS):
        trial.target.host.close()
        if trial.shows(case):
            return True
    return False


def _is_proved(finding: Finding, target: Target) -> bool:
    return finding.version == target.version and bool(finding.script) and not is_foreign(finding.script)


def _explained(case: Case, component: str, trial: Trial, bugs: KnownBugs) -> Finding | None:
    """The known bug that a steady failure is, by its trigger. Its case is reduced already, and must fail here too."""
    if trial.attempts > 1 or trial.history or trial.target.compiler.offer(case.settings) is not None:
        return None
    with contextlib.suppress(Spent):
        if (twin := bugs.explaining(case, component)) is not None and trial.shows(twin.case):
            return twin if _is_proved(twin, trial.target) else replace(twin, judgement=trial.failure)
    return None


def _shrink(case: Case, component: str, trial: Trial, bugs: KnownBugs) -> tuple[Case, str, bool]:
    """Takes a blamed case, as one pass reduces faster than a preset. Blames again, as a small one isolates better."""
    for _ in range(3):
        # What still fails without a known bug's trigger is another bug, and must not slip back into that one.
        triggers = bugs.triggers(component)
        with contextlib.suppress(Spent):
            case, _ = sift(triggers, case, lambda one: trial.recurs(one) and trial.accepts(one, trial.failure))
        reducer = Reducer(case, trial, functools.partial(gains, triggers.values()))
        reduced = reducer.run()
        case, component = blame(reduced, trial)
        if case == reduced:
            break
    if len(case.program.bindings) > 1:  # one binding makes the plainest script
        trial.allow()
        narrowed = (
            replace(case, program=replace(case.program, bindings=(values,))) for values in case.program.bindings
        )
        case = next(filter(trial.shows, narrowed), case)
    return case, component, reducer.finished


def _spoilt_input(case: Case, trial: Trial) -> tuple[Case, Judgement] | None:
    """A reduced case needs all its steps. If the first few fail in a way of their own, the rest only suffer from it."""
    for count in range(1, len(case.settings.steps)):
        prefix = replace(case, settings=replace(case.settings, steps=case.settings.steps[:count]))
        with contextlib.suppress(Declined):
            judgement = trial.examiner.judge(prefix)
            if judgement.verdict is Verdict.FAIL and judgement.kind not in {*ADVISORY, Kind.HANG}:
                return prefix, judgement
    return None


def _broken_object(case: Case, trial: Trial) -> tuple[Case, Judgement] | None:
    """A reduced case needs all its operations. If the SDK built one wrongly, the pass that took it is not at fault."""
    name = trial.target.compiler.invariants_step
    alone = Case(case.program, Settings((Step(name),)))
    with contextlib.suppress(Declined):
        if name and alone != case and (judgement := trial.examiner.judge(alone)).kind is Kind.INVALID_OUTPUT:
            return alone, judgement
    return None


def _hit_rate(case: Case, trial: Trial) -> float:
    attempts, trial.attempts = trial.attempts, 1
    hits = [trial.shows(case) for _ in range(3)]
    if attempts > 1 or not all(hits):
        hits += [trial.shows(case, fresh=True) for _ in range(RECHECKS - len(hits))]
    return max(1, sum(hits)) / len(hits)
