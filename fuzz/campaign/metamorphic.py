"""The metamorphic activity: a source, follow-ups of it, and its passing compilations under changed settings."""

from __future__ import annotations

import contextlib
import random
from dataclasses import replace
from typing import TYPE_CHECKING

from qfuzz.campaign.stages import as_program, count_verdicts, counted, is_small, nth_source, run_stage
from qfuzz.crashes.triage import FIRST_LIMIT_SHARE
from qfuzz.generators.rules import fits
from qfuzz.oracles.equivalence import Output, compare
from qfuzz.oracles.examine import Examiner
from qfuzz.oracles.limits import CAMPAIGN, EQUAL, Budget, Undecided, wrong_above
from qfuzz.oracles.verdict import Judgement, Kind, Verdict
from qfuzz.program.form import Program
from qfuzz.program.validate import InvalidProgram, validate
from qfuzz.program.walk import bound, count_ops
from qfuzz.targets.compiler import Declined
from qfuzz.targets.relations import acceptance, parts
from qfuzz.targets.relations.variations import COMPILING, VARIATIONS, Variant
from qfuzz.targets.settings import Case, Settings
from qfuzz.transforms.chain import FollowUp, draw_follow_up, shorten

if TYPE_CHECKING:
    from qfuzz.campaign.shift import Shift

COMPILE_PARTS = "compile-parts"
FOLLOW_UPS = 3  # of each source
SAME_SETTINGS = 5  # of the source's passing compilations, for each follow-up
VARIED = 3  # transformations of settings for each source
MOST_SINGLES = 24  # operations that may be tried alone, to learn whether a refusal is fair


def broken_relation(follow_up: FollowUp, budget: Budget = CAMPAIGN) -> str | None:
    """How the follow-up fails its relation to its source, by the reference. Raises `Undecided`."""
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
    return None


def run(shift: Shift, number: int) -> None:
    compiler = shift.target.compiler
    source, origin, rng = nth_source(shift, number, compiler.profile)
    follow_ups = [draw_follow_up(source, rng, compiler.profile) for _ in range(FOLLOW_UPS)]
    passed = [
        Variant(compiler, shift.job.paces[shift.job.request], subject, Case(source, settings))
        for subject, settings, judgement in shift.examine(source, origin)
        if judgement.verdict is Verdict.PASS
    ]
    for follow_up in filter(None, follow_ups):
        with counted(shift, follow_up.names):
            examine_follow_up(shift, follow_up, rng.sample(passed, min(len(passed), SAME_SETTINGS)), origin)
    done = 0
    for name in rng.sample([*VARIATIONS, COMPILE_PARTS], len(VARIATIONS) + 1):
        done += done < VARIED and any(vary(shift, name, each, origin, rng) for each in rng.sample(passed, len(passed)))


def _origin(origin: str, names: list[str]) -> str:
    return " → ".join([origin, *names])


def _examiner(shift: Shift) -> Examiner:
    return Examiner(shift.target, shift.terms.timeout * FIRST_LIMIT_SHARE)


def examine_follow_up(shift: Shift, follow_up: FollowUp, passed: list[Variant], origin: str) -> None:
    """Checks the follow-up against its source, then compiles it under fresh settings and under those that passed."""
    program, names, whole_origin = follow_up.program, follow_up.names, _origin(origin, follow_up.names)
    try:
        problem = broken_relation(follow_up)
    except Undecided:  # no compiler is blamed for a program that the reference could not vouch for
        count_verdicts(shift, names, [Judgement(Verdict.UNDECIDED)])
        return
    if problem:
        shift.note_error(f"{' → '.join(names)} made a wrong follow-up: {problem}", Case(program, Settings()))
        count_verdicts(shift, names, [Judgement(Verdict.ERROR)])
        return
    checks = shift.examine(program, whole_origin)
    batch = []
    for each in passed:
        with contextlib.suppress(Declined):
            batch.append((each.subject, each.case.settings, each.compiler.recipe(program, each.case.settings)))
    try:
        examination = _examiner(shift).open(program) if batch else None
    except Declined:
        examination = None
        for name in set(names):
            shift.counts()["transform", name, "declined"] += 1
    again = shift.run(examination, batch, whole_origin) if examination and examination.is_usable else []
    count_verdicts(shift, names, [judgement for _, _, judgement in checks + again])
    for _, settings, judgement in again:
        if judgement.verdict is Verdict.REFUSED:
            _question_refusal(shift, follow_up, settings, judgement, whole_origin)
    _shorten_examples(shift, follow_up, origin)


def _question_refusal(shift: Shift, follow_up: FollowUp, settings: Settings, refusal: Judgement, origin: str) -> None:
    """Records a refusal as unexpected, unless something in the follow-up can explain it."""
    program, examiner = follow_up.program, _examiner(shift)
    if acceptance.STEP not in shift.target.compiler.subjects:
        return
    with contextlib.suppress(Declined):
        case = acceptance.beside_its_source(Case(program, settings), refusal.message, follow_up.source)
        # The source may have been lucky: its own such operation cancelled before anything had to handle it.
        singles = [Case(replace(program, body=(op,)), settings) for op in dict.fromkeys(program.body)]
        if len(singles) <= MOST_SINGLES and all(examiner.judge(one).verdict is Verdict.PASS for one in singles):
            judgement = examiner.judge(case)
            shift.record(settings.steps[0].name, case, judgement, origin)
            count_verdicts(shift, follow_up.names, [judgement])


def _shorten_examples(shift: Shift, follow_up: FollowUp, origin: str) -> None:
    """Only the failures that were kept for triage are worth the work."""
    examiner = _examiner(shift)
    for sighting in shift.report.sightings.values():
        example = sighting.example
        if example is None or example.case.program is not follow_up.program or example.kind is Kind.HANG:
            continue

        def still_fails(program: Program, case: Case = example.case, failure: Judgement = example.judgement) -> bool:
            try:
                return examiner.judge(replace(case, program=program)).same_failure(failure)
            except Declined:
                return False

        shorter = shorten(follow_up, still_fails, shift.target.compiler.profile)
        case = replace(example.case, program=shorter.program)
        sighting.example = replace(example, case=case, origin=_origin(origin, shorter.names))


def vary(shift: Shift, name: str, passed: Variant, origin: str, rng: random.Random) -> bool:
    """Applies one transformation of settings to a case that passed, and says whether it applied."""
    origin = _origin(origin, [name])
    try:
        with counted(shift, [name]):
            if name == COMPILE_PARTS:
                judgements = _compile_parts(shift, passed, origin, rng)
            else:
                judgements = _compile_variant(shift, passed, VARIATIONS[name](passed, rng), origin)
            count_verdicts(shift, [name], judgements)
    except Declined:
        return False
    return True


def _compile_variant(shift: Shift, passed: Variant, variant: Variant, origin: str) -> list[Judgement]:
    case = variant.case
    if case == passed.case:
        raise Declined("nothing changed")
    recipe = variant.compiler.recipe(case.program, case.settings)
    is_new = case.program is not passed.case.program
    examination = shift.open(case.program, origin) if is_new else _examiner(shift).open(case.program)
    checks = shift.run(examination, [(variant.subject, case.settings, recipe)], origin) if examination else []
    return [judgement for _, _, judgement in checks]


def _compile_parts(shift: Shift, passed: Variant, origin: str, rng: random.Random) -> list[Judgement]:
    """Each half is judged alone, so a wrong whole from right halves is qfuzz's fault. The whole is then compiled."""
    compiler, source, settings = passed.compiler, passed.case.program, passed.case.settings
    if passed.category not in COMPILING:
        raise Declined("the case compiles nothing")
    halves = parts.halves(source, rng)
    if not all(parts.keeps_whole_unitary(compiler.recipe(half, settings).contract) for half in halves):
        raise Declined("the settings do not keep the whole unitary")
    stages = [
        run_stage(shift, examination, passed.subject, Case(half, settings), origin, shift.job.request)
        for half in halves
        if (examination := shift.open(half, origin))
    ]
    judgements = [stage.judgement for stage in stages if stage]
    outputs = [stage.output for stage in stages if stage and stage.output]
    if len(outputs) < 2:
        return judgements
    first, second = ((output.program, output.final or tuple(range(source.num_qubits))) for output in outputs)
    whole = Output(*parts.composed(first, second))
    gates = count_ops(source) + count_ops(whole.program)
    allowed = wrong_above(gates) + gates * max(stage.contract.tolerance for stage in stages if stage)
    program = as_program(whole, source)
    with contextlib.suppress(Undecided):
        if compare(source, whole, enough=allowed).distance > allowed:
            shift.note_error(f"{COMPILE_PARTS} composed two right halves wrongly", passed.case)
            return [*judgements, Judgement(Verdict.ERROR)]
    if is_small(program) and fits(program, compiler.profile):
        with contextlib.suppress(Declined):
            judgements += _compile_variant(shift, passed, replace(passed, case=Case(program, settings)), origin)
    return judgements
