"""Single compilations whose output is wanted, for activities that feed one into the next."""

from __future__ import annotations

import contextlib
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from qfuzz.oracles.equivalence import Output
from qfuzz.oracles.verdict import Judgement, Kind, Verdict
from qfuzz.program.features import features_of, gate_names
from qfuzz.program.form import Data, Program
from qfuzz.store.tally import counted_as
from qfuzz.targets.client import Reply
from qfuzz.targets.compiler import Declined
from qfuzz.targets.contract import Contract, Keeps
from qfuzz.targets.relations.variations import COMPILING, Variant
from qfuzz.targets.request import TargetRequest
from qfuzz.targets.settings import Case

if TYPE_CHECKING:
    from qfuzz.oracles.examine import Examination
    from qfuzz.worker.runner import FuzzJobRunner

_ERRORS = (Kind.CRASH, Kind.HANG, Kind.UNEXPECTED_REFUSAL)
_PLAIN_OPTIONS = ("optimization_level", "gateset", "seed")
_DRAWS = 6


@dataclass(frozen=True)
class Stage:
    examination: Examination
    judgement: Judgement
    contract: Contract
    reply: Reply

    @cached_property
    def output(self) -> Output | None:
        """None unless the compilation passed, and kept some meaning."""
        if self.judgement.verdict is not Verdict.PASS or self.contract.keeps is Keeps.NOTHING:
            return None
        return next(iter(self.examination.outputs(self.reply.answer)), None)


def opened(runner: FuzzJobRunner, program: Program, origin: str) -> Examination:
    """Raises `Declined`."""
    if (examination := runner.open(program, origin)) is None:
        raise Declined("the SDK does not build the program correctly")
    return examination


def try_stage(
    runner: FuzzJobRunner, examination: Examination, subject: str, case: Case, request: TargetRequest
) -> Stage:
    """Judges one case, and leaves it to the caller to record. Raises `Declined`."""
    runner.mind_cpu()
    recipe = examination.target.compiler.recipe(case.program, case.settings)
    ((result, _),) = runner.results(examination, [(subject, case.settings, recipe)], request)
    if result.judgement is None:
        raise Declined(recipe.guard)
    return Stage(examination, result.judgement, recipe.contract, result.reply)


def check(runner: FuzzJobRunner, examination: Examination, variant: Variant, origin: str) -> Stage:
    """Judges and records one case. Raises `Declined`."""
    stage = try_stage(runner, examination, variant.subject, variant.case, runner.job.request)
    runner.record(variant.subject, variant.case, stage.judgement, origin)
    return stage


def check_again(
    runner: FuzzJobRunner, examination: Examination, passed: Variant, variant: Variant, origin: str
) -> Stage:
    """The same, for a case whose settings were drawn for the one that passed.

    A draw puts in the steps that its program needs, such as unpacking boxes. So an error on input of a new kind may be
    fair, and counts only if it also comes under settings that are drawn for that input.
    """
    case, request = variant.case, runner.job.request
    stage = try_stage(runner, examination, variant.subject, case, request)
    if stage.judgement.kind in _ERRORS and not _is_familiar(case, passed.case):
        case = replace(case, settings=runner.draw(variant.compiler, variant.subject, case.program, runner.rng))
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


def plain_variant(runner: FuzzJobRunner, program: Program, rng: random.Random) -> Variant:
    """What the published methods compile with: a preset, with a level, a gate set and a device. Raises `Declined`.

    A run without presets takes its other subjects.
    """
    compiler, allowed = runner.target.compiler, runner.job.paces[runner.job.request]
    subjects = [subject for name, subject in compiler.subjects.items() if name in allowed]
    for categories in (("preset",), COMPILING):
        subjects = [subject for subject in subjects if subject.category in categories] or subjects
    for subject in rng.choices(subjects, [subject.share for subject in subjects], k=_DRAWS):
        with contextlib.suppress(Declined):
            settings = runner.draw(compiler, subject.name, program, rng)
            if subject.category == "preset" and len(settings.steps) == 1:
                (step,) = settings.steps
                options = Data({key: value for key, value in step.options.items() if key in _PLAIN_OPTIONS})
                settings = replace(settings, steps=(replace(step, options=options),))
            compiler.recipe(program, settings)
            return Variant(compiler, allowed, subject.name, Case(program, settings))
    raise Declined("no subject takes this program")


def as_program(output: Output, source: Program) -> Program:
    """An output as the next input. It keeps the source's registers where it can, since conditions read those."""
    program = output.program
    if program.num_bits == source.num_bits:
        program = replace(program, cregs=source.cregs)
    return program


def count_verdicts(
    runner: FuzzJobRunner, names: Iterable[str], judgements: Iterable[Judgement], request: TargetRequest | None = None
) -> None:
    counts, names = runner.counts(request), set(names)
    for judgement in judgements:
        for name in names:
            counts.transform[name][counted_as(judgement)] += 1


@contextlib.contextmanager
def counted(runner: FuzzJobRunner, names: Iterable[str], request: TargetRequest | None = None) -> Iterator[None]:
    """One program for each of these transformations, which share the time that it takes."""
    counts, names, start = runner.counts(request), set(names), runner.session.clock()
    yield
    for name in names:
        counts.transform[name].programs += 1
        counts.transform[name].seconds += (runner.session.clock() - start) / len(names)
