"""Names the first pass that breaks its contract, and runs it alone where it fails alone."""

from __future__ import annotations

import contextlib
import itertools
from dataclasses import replace

from qfuzz.crashes.reduce.trial import Spent, Trial
from qfuzz.oracles.claims import claim_of, outputs_in
from qfuzz.oracles.verdict import WRONG_MEANING, Kind, Verdict
from qfuzz.program.form import Program
from qfuzz.program.walk import bound
from qfuzz.targets.compiler import CONSTRUCTION, Declined, Recipe
from qfuzz.targets.host.answers import Answer, CircuitOutput, Evaluated, Raised, Traced, UnreadableOutput
from qfuzz.targets.settings import Case, Settings, Step

ISOLATION_ATTEMPTS = 16
_INTERRUPT = """\
import signal
signal.signal(signal.SIGVTALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_VIRTUAL, {seconds})"""


def blame(case: Case, trial: Trial) -> tuple[Case, str]:
    """The case, or one with fewer passes that shows the same failure, and the component at fault."""
    if not case.settings.steps or trial.failure.component == CONSTRUCTION:
        return case, _builder_or_binder(case, trial)
    with contextlib.suppress(Spent):
        if (empty := _with_empty_pass(case, trial)) and trial.shows(empty):
            return empty, trial.target.compiler.empty_step
        case = _shortest_prefix(case, trial)
        case = _without_leading_steps(case, trial)
    component, its_input = _inner_pass(case, trial)
    if component is None:
        return case, case.settings.steps[-1].name
    if component != case.settings.steps[-1].name and trial.target.compiler.offer(case.settings) is None:
        with contextlib.suppress(Spent):
            for program in filter(None, (its_input, case.program)):
                alone = trial.target.compiler.isolate(component, program, case.settings)
                for settings in itertools.islice(alone, ISOLATION_ATTEMPTS):
                    if trial.shows(Case(program, settings)):
                        return Case(program, settings), component
    return case, component


def hanging_pass(case: Case, trial: Trial) -> str | None:
    """The pass that a preset is in at two different times. Native code that never returns cannot be asked."""
    target, limit = trial.target, trial.examiner.limit
    if not case.settings.steps or _traced(case, trial) is None:
        return None
    build, work = target.render(case.program), target.compiler.recipe(case.program, case.settings).source
    running = set()
    for seconds in (limit, 1.7 * limit):
        answer = target.evaluate(f"{build}\n{_INTERRUPT.format(seconds=seconds)}\n{work}", "0", 2 * seconds)
        target.host.refresh()  # the timer may still run
        running.add(answer.component if isinstance(answer, Raised) else None)
    return running.pop() if len(running) == 1 else None


def _with_empty_pass(case: Case, trial: Trial) -> Case | None:
    """A fault in the conversions around a pass shows with any pass, and is none of theirs."""
    compiler = trial.target.compiler
    subject = compiler.subjects.get(case.settings.steps[0].name)
    is_pass = subject is None or subject.category in ("pass", "preset")
    is_pass = is_pass and compiler.offer(case.settings) is None  # a user's function need not convert the circuit
    is_due = compiler.empty_step and is_pass and case.settings.steps[0].name != compiler.invariants_step
    return Case(case.program, Settings((Step(compiler.empty_step),))) if is_due else None


def _builder_or_binder(case: Case, trial: Trial) -> str:
    if not case.program.bindings:
        return CONSTRUCTION
    with_numbers = (replace(case, program=bound(case.program, values)) for values in case.program.bindings)
    with contextlib.suppress(Spent):
        # Building with symbols may fail by itself, before anything is bound.
        builds = isinstance(trial.target.evaluate(trial.target.render(case.program)), Evaluated)
        if builds and not any(map(trial.shows, with_numbers)):
            return trial.target.compiler.binder
    return CONSTRUCTION


def _with_steps(case: Case, start: int, stop: int) -> Case:
    return replace(case, settings=replace(case.settings, steps=case.settings.steps[start:stop]))


def _shortest_prefix(case: Case, trial: Trial) -> Case:
    prefixes = (_with_steps(case, 0, count) for count in range(1, len(case.settings.steps)))
    failure = trial.failure
    for prefix in prefixes:
        if trial.shows(prefix):
            return prefix
        if failure.kind is Kind.ROUNDTRIP:  # the circuit may be wrong before it gets that far
            trial.failure = replace(failure, kind=Kind.MISCOMPILE, symptom="")
            try:
                if trial.shows(prefix):
                    failure = trial.failure
                    return prefix
            finally:
                trial.failure = failure
    return case


def _without_leading_steps(case: Case, trial: Trial) -> Case:
    """Gives the last steps, as few as will do, what the steps before them made."""
    count = len(case.settings.steps)
    for start in reversed(range(1, count)):
        with contextlib.suppress(Declined):
            recipe = trial.target.compiler.recipe(case.program, _with_steps(case, 0, start).settings)
            (reply,) = trial.target.run(case.program, [recipe], trial.examiner.limit)
            rest = replace(_with_steps(case, start, count), program=_program_in(reply.answer, case) or case.program)
            if trial.shows(rest):
                return rest
    return case


def _program_in(answer: Answer, case: Case) -> Program | None:
    return outputs_in(answer, case.program)[0].program if isinstance(answer, CircuitOutput) else None


def _traced(case: Case, trial: Trial) -> Recipe | None:
    try:
        return trial.target.compiler.traced(case.program, case.settings)
    except Declined:
        return None


def _inner_pass(case: Case, trial: Trial) -> tuple[str | None, Program | None]:
    """The guilty pass inside the steps, and the circuit that it was given."""
    failure = trial.failure
    recipe = None if failure.kind is Kind.HANG else _traced(case, trial)
    if recipe is None:
        return failure.component, None
    examination = trial.examiner.open(case.program)
    (reply,) = trial.target.run(case.program, [recipe], 5 * trial.examiner.limit)
    snapshots = reply.answer.snapshots if isinstance(reply.answer, Traced) else []
    claim = claim_of(trial.target.compiler, case.settings, recipe)
    if failure.kind not in WRONG_MEANING | {Kind.INVALID_OUTPUT}:
        # A broken layout raises only when it is read, which the traced run does after each pass.
        traced = examination.judge_answer(reply.answer, claim, case.settings)
        component = failure.component or (traced.component if traced.symptom == failure.symptom else None)
        return component, _program_in(snapshots[-1].circuit, case) if snapshots else None
    # A pipeline may pass through states that only a later pass makes whole, so the guilty pass is the one after which
    # the circuit is never right again.
    guilty, its_input, previous = None, None, None
    for snapshot in snapshots:
        if failure.kind is Kind.INVALID_OUTPUT:
            broken = any(problem.startswith(failure.symptom) for problem in snapshot.problems)
            right = not broken and not isinstance(snapshot.circuit, UnreadableOutput)
        else:
            judgement = examination.judge_answer(snapshot.circuit, claim, case.settings)
            broken = judgement.kind is failure.kind
            # The allowance grows with the circuit, so further on the same error may pass for lost precision.
            excused = judgement.kind is Kind.PRECISION and (judgement.distance or 0) > (failure.distance or 0) / 2
            is_judged = judgement.verdict is not Verdict.UNDECIDED and judgement.kind is not Kind.INVALID_OUTPUT
            right = is_judged and not broken and not excused
        if right:
            guilty = None
        elif broken and guilty is None:
            guilty, its_input = snapshot.name, previous
        previous = _program_in(snapshot.circuit, case) or previous
    if failure.kind is Kind.INVALID_OUTPUT and its_input is None:
        return None, None  # it never conformed, so no one pass broke it
    return guilty or failure.component, its_input
