"""The metamorphic activity: a source, follow-ups of it, and its passing compilations under changed settings."""

from __future__ import annotations

import contextlib
import random
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from qfuzz.generators.rules import fits
from qfuzz.oracles.equivalence import Output, compare
from qfuzz.oracles.examine import Examination
from qfuzz.oracles.limits import CAMPAIGN, EQUAL, Budget, Undecided, wrong_above
from qfuzz.oracles.narrowing import EXACT, KS
from qfuzz.oracles.verdict import Judgement, Kind, Verdict
from qfuzz.program.features import Profile
from qfuzz.program.form import Program
from qfuzz.program.validate import InvalidProgram, validate
from qfuzz.program.walk import bound, count_ops
from qfuzz.store.origins import derived
from qfuzz.targets.compiler import Declined
from qfuzz.targets.contract import Contract
from qfuzz.targets.relations import acceptance, pairs, parts
from qfuzz.targets.relations.variations import COMPILING, VARIATIONS, Variant
from qfuzz.targets.settings import Case, Settings
from qfuzz.transforms.base import Transform
from qfuzz.transforms.chain import FollowUp, draw_follow_up, shorter
from qfuzz.transforms.registry import chosen_transforms
from qfuzz.worker.lineage import Lineage
from qfuzz.worker.sources import aims_of, is_small, nth_source
from qfuzz.worker.stages import Stage, as_program, check_again, count_verdicts, counted, opened, try_stage

if TYPE_CHECKING:
    from qfuzz.worker.runner import FuzzJobRunner

COMPILE_PARTS = "compile-parts"
FOLLOW_UPS = 3  # of each source
SAME_SETTINGS = 5  # of the source's passing compilations, for each follow-up
VARIED = 3  # transformations of settings for each source
MOST_SINGLES = 24  # operations that may be tried alone, to learn whether a refusal is fair


def broken_relation(follow_up: FollowUp, budget: Budget = CAMPAIGN, *, needs_proof: bool = False) -> str | None:
    """How the follow-up fails its relation to its source, by the reference.

    Raises `Undecided`, and with `needs_proof` also where they agree only on a sample of inputs.
    """
    try:
        validate(follow_up.program)
    except InvalidProgram as problem:
        return f"it is not a valid program: {problem}"
    expected, actual, final = follow_up.relation.align(follow_up.source, follow_up.program)
    contract = Contract(zero_inputs=follow_up.relation.from_zero)
    for pair in [(bound(expected, v), bound(actual, v)) for v in actual.bindings] or [(expected, actual)]:
        result = compare(pair[0], Output(pair[1], final), contract, budget=budget, enough=EQUAL)
        if not result.distance - result.slack <= EQUAL:
            return "it differs from its source"
        if follow_up.relation.phase and abs(result.phase or 0) > EQUAL:
            return "its global phase differs from its source's"
        if needs_proof and not result.proved:
            raise Undecided(result.doubt)
    return None


def is_sound(runner: FuzzJobRunner, follow_up: FollowUp) -> bool | None:
    """None where the pair is beyond the reference. A wrong follow-up is counted as qfuzz's own error."""
    try:
        problem = broken_relation(follow_up, needs_proof=True) if follow_up.chain else None
    except Undecided:
        return None
    if problem:
        names = " → ".join(follow_up.names)
        runner.note_error(f"{names} made a wrong follow-up: {problem}", Case(follow_up.program, Settings()))
        count_verdicts(runner, follow_up.names, [Judgement(Verdict.ERROR)])
    return not problem


def lineage_of(follow_up: FollowUp, source: Lineage, profile: Profile) -> Lineage:
    if not follow_up.chain:
        return source
    return Lineage(
        follow_up.program,
        derived(source.origin, *follow_up.names),
        lambda: (lineage_of(each, source, profile) for each in shorter(follow_up, profile)),
    )


def run(runner: FuzzJobRunner, number: int) -> None:
    aims = aims_of(runner, chosen_transforms(runner.settings.scope.transforms), number, FOLLOW_UPS)
    source, rng = nth_source(runner, number, runner.target.compiler.profile, aims)
    follow(runner, source, rng, aims)


def follow(runner: FuzzJobRunner, source: Lineage, rng: random.Random, aims: Sequence[Transform] = ()) -> None:
    """Examines the source and its relatives. Each of the aims starts a chain, or is the first change of settings."""
    compiler, among = runner.target.compiler, chosen_transforms(runner.settings.scope.transforms)
    with runner.following(source):
        checks = runner.examine(source.program, source.origin)
    if any(judgement.kind is Kind.HANG for _, _, judgement in checks):
        return  # its follow-ups would meet the same hang, each for the whole time limit
    variants = [
        (Variant(compiler, runner.job.paces[runner.job.request], subject, Case(source.program, settings)), judgement)
        for subject, settings, judgement in checks
        if compiler.subjects[subject].category != "law"
    ]
    passed = [variant for variant, judgement in variants if judgement.verdict is Verdict.PASS]
    unproved = [variant for variant, judgement in variants if judgement.verdict is Verdict.UNDECIDED]
    rewrites = [each for each in among if each.rewrite]
    firsts = [*(aim for aim in aims if aim.rewrite), *[None] * FOLLOW_UPS][: FOLLOW_UPS * bool(rewrites)]
    drawn = (draw_follow_up(source.program, rng, compiler.profile, rewrites, first) for first in firsts)
    for follow_up in {each.program: each for each in drawn if each}.values():
        with counted(runner, follow_up.names):
            if (is_proved := is_sound(runner, follow_up)) is not False:
                examine_follow_up(runner, follow_up, rng.sample(passed, min(len(passed), SAME_SETTINGS)), source)
                examine_pair(runner, follow_up, unproved if is_proved else unproved + passed, source, rng)
    left = VARIED
    for name in dict.fromkeys(each.name for each in (*aims, *rng.sample(among, len(among))) if not each.rewrite):
        if left and any(vary(runner, name, each, source.origin, rng) for each in rng.sample(passed, len(passed))):
            left -= 1


def examine_follow_up(runner: FuzzJobRunner, follow_up: FollowUp, passed: list[Variant], source: Lineage) -> None:
    """Compiles the follow-up under fresh settings, and under those that its source passed."""
    lineage = lineage_of(follow_up, source, runner.target.compiler.profile)
    program, names, origin = follow_up.program, follow_up.names, lineage.origin
    with runner.following(lineage), contextlib.suppress(Declined):
        count_verdicts(runner, names, [judgement for _, _, judgement in runner.examine(program, origin)])
        examination = _reopen(runner, program)
        for each in passed:
            with contextlib.suppress(Declined):
                judgement = check_again(runner, examination, each, each.on(program), origin).judgement
                count_verdicts(runner, names, [judgement])
                if judgement.verdict is Verdict.REFUSED:
                    _question_refusal(runner, follow_up, each.case.settings, judgement, origin)


def examine_pair(
    runner: FuzzJobRunner, follow_up: FollowUp, among: list[Variant], source: Lineage, rng: random.Random
) -> None:
    """Judges a pair that is beyond the reference on its relation alone, under one of these settings."""
    compiling = [each for each in among if each.category in COMPILING]
    if (
        not compiling
        or pairs.STEP not in runner.target.compiler.subjects
        or KS not in runner.settings.scope.oracles.names
    ):
        return
    origin = derived(source.origin, *follow_up.names)
    for each in rng.sample(compiling, min(len(compiling), SAME_SETTINGS)):
        with contextlib.suppress(Declined):
            case = pairs.beside_its_follow_up(each.case.settings, follow_up, rng)
            each.compiler.recipe(case.program, case.settings)  # declines before anything is built
            judgement = try_stage(
                runner, _reopen(runner, case.program), each.subject, case, runner.job.request
            ).judgement
            if judgement.kind in (None, Kind.DISTRIBUTION):  # the settings were not drawn for the follow-up
                runner.record(each.subject, case, judgement, origin)
                count_verdicts(runner, follow_up.names, [judgement])
            return


def _reopen(runner: FuzzJobRunner, program: Program) -> Examination:
    """For a program whose construction has been counted already. Raises `Declined`."""
    examination = runner.examination_of(program)
    if not examination.is_usable:
        raise Declined("the SDK does not build the program correctly")
    return examination


def _question_refusal(
    runner: FuzzJobRunner, follow_up: FollowUp, settings: Settings, refusal: Judgement, origin: str
) -> None:
    """Records a refusal as unexpected, unless something in the follow-up can explain it."""
    program, examiner = follow_up.program, runner.examiner()
    if acceptance.STEP not in runner.target.compiler.subjects:
        return
    with contextlib.suppress(Declined):
        case = acceptance.beside_its_source(
            runner.target.compiler, Case(program, settings), refusal.message, follow_up.source
        )
        # The source may have been lucky: its own such operation cancelled before anything had to handle it.
        singles = [Case(replace(program, body=(op,)), settings) for op in dict.fromkeys(program.body)]
        if len(singles) <= MOST_SINGLES and all(examiner.judge(one).verdict is Verdict.PASS for one in singles):
            judgement = runner.settings.scope.oracles.heard(examiner.judge(case))
            runner.record(settings.steps[0].name, case, judgement, origin)
            count_verdicts(runner, follow_up.names, [judgement])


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
    examination = _reopen(runner, program) if program is passed.case.program else opened(runner, program, origin)
    return check_again(runner, examination, passed, variant, origin)


def _compile_parts(runner: FuzzJobRunner, passed: Variant, origin: str, rng: random.Random) -> list[Judgement]:
    """Each half is judged alone, so a wrong whole from right halves is qfuzz's fault. The whole is then compiled."""
    compiler, source, settings = passed.compiler, passed.case.program, passed.case.settings
    if passed.category not in COMPILING:
        raise Declined("the case compiles nothing")
    halves = parts.halves(source, rng)
    if not all(parts.keeps_whole_unitary(compiler.recipe(half, settings).contract) for half in halves):
        raise Declined("the settings do not keep the whole unitary")

    def compiled(program: Program) -> Stage:
        return _compile_variant(runner, passed, passed.on(program), origin)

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
        if (
            runner.settings.scope.oracles.on_circuits == EXACT
            and compare(source, whole, enough=allowed).distance > allowed
        ):
            runner.note_error(f"{COMPILE_PARTS} composed two right halves wrongly", passed.case)
            return [*judgements, Judgement(Verdict.ERROR)]
    if is_small(program) and fits(program, compiler.profile):
        with contextlib.suppress(Declined):
            judgements.append(compiled(program).judgement)
    return judgements
