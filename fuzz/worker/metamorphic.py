"""The metamorphic activity: a source, follow-ups of it, and its passing compilations under changed settings."""

from __future__ import annotations

import contextlib
import random
from dataclasses import replace
from typing import TYPE_CHECKING

from qfuzz.crashes.triage.steps import FIRST_LIMIT_SHARE
from qfuzz.generators.rules import fits
from qfuzz.oracles.equivalence import Output, compare
from qfuzz.oracles.examine import Examination, Examiner
from qfuzz.oracles.limits import CAMPAIGN, EQUAL, Budget, Undecided, wrong_above
from qfuzz.oracles.verdict import Judgement, Kind, Verdict
from qfuzz.program.features import features_of, gate_names
from qfuzz.program.form import Program
from qfuzz.program.validate import InvalidProgram, validate
from qfuzz.program.walk import bound, count_ops
from qfuzz.store.origins import derived
from qfuzz.targets.compiler import Declined
from qfuzz.targets.relations import acceptance, parts
from qfuzz.targets.relations.variations import COMPILING, VARIATIONS, Variant
from qfuzz.targets.settings import Case, Settings
from qfuzz.transforms.chain import FollowUp, draw_follow_up, shorten
from qfuzz.worker.stages import Stage, as_program, count_verdicts, counted, is_small, nth_source, try_stage

if TYPE_CHECKING:
    from qfuzz.worker.runner import FuzzJobRunner

COMPILE_PARTS = "compile-parts"
FOLLOW_UPS = 3  # of each source
SAME_SETTINGS = 5  # of the source's passing compilations, for each follow-up
VARIED = 3  # transformations of settings for each source
MOST_SINGLES = 24  # operations that may be tried alone, to learn whether a refusal is fair
_ERRORS = (Kind.CRASH, Kind.HANG, Kind.UNEXPECTED_REFUSAL)


def broken_relation(follow_up: FollowUp, budget: Budget = CAMPAIGN, *, needs_proof: bool = False) -> str | None:
    """How the follow-up fails its relation to its source, by the reference.

    Raises `Undecided`, and with `needs_proof` also where they agree only on a sample of inputs.
    """
    try:
        validate(follow_up.program)
    except InvalidProgram as problem:
        return f"it is not a valid program: {problem}"
    expected, actual, final = follow_up.relation.align(follow_up.source, follow_up.program)
    for pair in [(bound(expected, v), bound(actual, v)) for v in actual.bindings] or [(expected, actual)]:
        result = compare(pair[0], Output(pair[1], final), budget=budget, enough=EQUAL)
        if not result.distance - result.slack <= EQUAL:
            return "it differs from its source"
        if follow_up.relation.phase and abs(result.phase or 0) > EQUAL:
            return "its global phase differs from its source's"
        if needs_proof and not result.proved:
            raise Undecided(result.doubt)
    return None


def run(runner: FuzzJobRunner, number: int) -> None:
    compiler = runner.target.compiler
    source, origin, rng = nth_source(runner, number, compiler.profile)
    checks = runner.examine(source, origin)
    if any(judgement.kind is Kind.HANG for _, _, judgement in checks):
        return  # its follow-ups would meet the same hang, each for the whole time limit
    follow_ups = [draw_follow_up(source, rng, compiler.profile) for _ in range(FOLLOW_UPS)]
    passed = [
        Variant(compiler, runner.job.paces[runner.job.request], subject, Case(source, settings))
        for subject, settings, judgement in checks
        if judgement.verdict is Verdict.PASS
    ]
    for follow_up in filter(None, follow_ups):
        with counted(runner, follow_up.names):
            examine_follow_up(runner, follow_up, rng.sample(passed, min(len(passed), SAME_SETTINGS)), origin)
    left = VARIED
    for name in rng.sample([*VARIATIONS, COMPILE_PARTS], len(VARIATIONS) + 1):
        if left and any(vary(runner, name, each, origin, rng) for each in rng.sample(passed, len(passed))):
            left -= 1


def _examiner(runner: FuzzJobRunner) -> Examiner:
    return Examiner(runner.target, runner.settings.timeout * FIRST_LIMIT_SHARE)


def examine_follow_up(runner: FuzzJobRunner, follow_up: FollowUp, passed: list[Variant], origin: str) -> None:
    """Checks the follow-up against its source, then compiles it under fresh settings and under those that passed."""
    program, names, whole_origin = follow_up.program, follow_up.names, derived(origin, *follow_up.names)
    try:
        problem = broken_relation(follow_up, needs_proof=True)
    except Undecided:  # no compiler is blamed for a program that the reference could not vouch for
        count_verdicts(runner, names, [Judgement(Verdict.UNDECIDED)])
        return
    if problem:
        runner.note_error(f"{' → '.join(names)} made a wrong follow-up: {problem}", Case(program, Settings()))
        count_verdicts(runner, names, [Judgement(Verdict.ERROR)])
        return
    count_verdicts(runner, names, [judgement for _, _, judgement in runner.examine(program, whole_origin)])
    with contextlib.suppress(Declined):
        examination = _reopen(runner, program)
        for each in passed:
            with contextlib.suppress(Declined):
                settings = each.case.settings
                variant = replace(each, case=Case(program, settings))
                judgement = _check(runner, examination, each, variant, whole_origin).judgement
                count_verdicts(runner, names, [judgement])
                if judgement.verdict is Verdict.REFUSED:
                    _question_refusal(runner, follow_up, settings, judgement, whole_origin)
    _shorten_examples(runner, follow_up, origin)


def _reopen(runner: FuzzJobRunner, program: Program) -> Examination:
    """For a program whose construction has been counted already. Raises `Declined`."""
    examination = _examiner(runner).open(program)
    if not examination.is_usable:
        raise Declined("the SDK does not build the program correctly")
    return examination


def _open(runner: FuzzJobRunner, program: Program, origin: str) -> Examination:
    if (examination := runner.open(program, origin)) is None:
        raise Declined("the SDK does not build the program correctly")
    return examination


def _check(runner: FuzzJobRunner, examination: Examination, passed: Variant, variant: Variant, origin: str) -> Stage:
    """Judges and records a case whose settings were drawn for the one that passed. Raises `Declined`.

    A draw puts in the steps that its program needs, such as unpacking boxes. So an error on input of a new kind may be
    fair, and counts only if it also comes under settings that are drawn for that input.
    """
    case, request = variant.case, runner.job.request
    stage = try_stage(runner, examination, variant.subject, case, request)
    if stage.judgement.kind in _ERRORS and not _is_familiar(case, passed.case):
        case = replace(case, settings=variant.compiler.draw(variant.subject, case.program, runner.rng))
        stage = try_stage(runner, examination, variant.subject, case, request)
    runner.record(variant.subject, case, stage.judgement, origin)
    return stage


def _is_familiar(case: Case, passed: Case) -> bool:
    """Whether the first step is the same, and meets no new gate or feature."""
    return (
        case.settings.steps[0].name == passed.settings.steps[0].name
        and gate_names(case.program) <= gate_names(passed.program)
        and features_of(case.program) <= features_of(passed.program)
    )


def _question_refusal(
    runner: FuzzJobRunner, follow_up: FollowUp, settings: Settings, refusal: Judgement, origin: str
) -> None:
    """Records a refusal as unexpected, unless something in the follow-up can explain it."""
    program, examiner = follow_up.program, _examiner(runner)
    if acceptance.STEP not in runner.target.compiler.subjects:
        return
    with contextlib.suppress(Declined):
        case = acceptance.beside_its_source(
            runner.target.compiler, Case(program, settings), refusal.message, follow_up.source
        )
        # The source may have been lucky: its own such operation cancelled before anything had to handle it.
        singles = [Case(replace(program, body=(op,)), settings) for op in dict.fromkeys(program.body)]
        if len(singles) <= MOST_SINGLES and all(examiner.judge(one).verdict is Verdict.PASS for one in singles):
            judgement = examiner.judge(case)
            runner.record(settings.steps[0].name, case, judgement, origin)
            count_verdicts(runner, follow_up.names, [judgement])


def _shorten_examples(runner: FuzzJobRunner, follow_up: FollowUp, origin: str) -> None:
    """Only the failures that were kept for triage are worth the work."""
    examiner = _examiner(runner)
    for sighting in runner.fuzzed.sightings.values():
        example = sighting.example
        if example is None or example.case.program is not follow_up.program or example.kind is Kind.HANG:
            continue

        def still_fails(program: Program, case: Case = example.case, failure: Judgement = example.judgement) -> bool:
            try:
                return examiner.judge(replace(case, program=program)).same_failure(failure)
            except Declined:
                return False

        shorter = shorten(follow_up, still_fails, runner.target.compiler.profile)
        case = replace(example.case, program=shorter.program)
        sighting.example = replace(example, case=case, origin=derived(origin, *shorter.names))


def vary(runner: FuzzJobRunner, name: str, passed: Variant, origin: str, rng: random.Random) -> bool:
    """Applies one transformation of settings to a case that passed, and says whether it applied."""
    origin = derived(origin, name)
    try:
        with counted(runner, [name]):
            if name == COMPILE_PARTS:
                judgements = _compile_parts(runner, passed, origin, rng)
            else:
                judgements = [_compile_variant(runner, passed, VARIATIONS[name](passed, rng), origin).judgement]
            count_verdicts(runner, [name], judgements)
    except Declined:
        return False
    return True


def _compile_variant(runner: FuzzJobRunner, passed: Variant, variant: Variant, origin: str) -> Stage:
    program = variant.case.program
    if variant.case == passed.case:
        raise Declined("nothing changed")
    variant.compiler.recipe(program, variant.case.settings)  # declines before anything is built
    examination = _reopen(runner, program) if program is passed.case.program else _open(runner, program, origin)
    return _check(runner, examination, passed, variant, origin)


def _compile_parts(runner: FuzzJobRunner, passed: Variant, origin: str, rng: random.Random) -> list[Judgement]:
    """Each half is judged alone, so a wrong whole from right halves is qfuzz's fault. The whole is then compiled."""
    compiler, source, settings = passed.compiler, passed.case.program, passed.case.settings
    if passed.category not in COMPILING:
        raise Declined("the case compiles nothing")
    halves = parts.halves(source, rng)
    if not all(parts.keeps_whole_unitary(compiler.recipe(half, settings).contract) for half in halves):
        raise Declined("the settings do not keep the whole unitary")

    def compiled(program: Program) -> Stage:
        return _compile_variant(runner, passed, replace(passed, case=Case(program, settings)), origin)

    stages = [compiled(half) for half in halves]
    judgements = [stage.judgement for stage in stages]
    outputs = [stage.output for stage in stages if stage.output and parts.keeps_whole_unitary(stage.contract)]
    if len(outputs) < 2:
        return judgements
    first, second = ((output.program, output.final or tuple(range(source.num_qubits))) for output in outputs)
    whole = Output(*parts.composed(first, second))
    gates = count_ops(source) + count_ops(whole.program)
    allowed = wrong_above(gates) + gates * max(stage.contract.tolerance for stage in stages)
    program = as_program(whole, source)
    with contextlib.suppress(Undecided):
        if compare(source, whole, enough=allowed).distance > allowed:
            runner.note_error(f"{COMPILE_PARTS} composed two right halves wrongly", passed.case)
            return [*judgements, Judgement(Verdict.ERROR)]
    if is_small(program) and fits(program, compiler.profile):
        with contextlib.suppress(Declined):
            judgements.append(compiled(program).judgement)
    return judgements
