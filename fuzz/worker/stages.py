"""Single compilations whose output is wanted, for activities that feed one into the next."""

from __future__ import annotations

import contextlib
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from qfuzz import corpus
from qfuzz.generators.base import Request
from qfuzz.generators.registry import GENERATORS, nth_program
from qfuzz.oracles.equivalence import Output
from qfuzz.oracles.verdict import Judgement, Verdict
from qfuzz.program.features import Profile
from qfuzz.program.form import Program
from qfuzz.program.walk import count_ops
from qfuzz.store.tally import counted_as
from qfuzz.targets.client import Reply
from qfuzz.targets.compiler import Declined
from qfuzz.targets.contract import Contract, Keeps
from qfuzz.targets.request import TargetRequest
from qfuzz.targets.settings import Case

if TYPE_CHECKING:
    from qfuzz.oracles.examine import Examination
    from qfuzz.worker.runner import FuzzJobRunner

WIDEST, LONGEST = 9, 120  # qubits and operations of a program that is worth compiling many times over
LONGEST_SOURCE = 40
_DRAWS = 8


def is_small(program: Program) -> bool:
    return 0 < program.num_qubits <= WIDEST and count_ops(program) <= LONGEST


def nth_source(runner: FuzzJobRunner, number: int, profile: Profile) -> tuple[Program, str, random.Random]:
    """A small program of any generator, its origin, and a source of randomness that belongs to its number."""
    stream = f"{runner.job.activity}/{runner.target.compiler.name}/{runner.settings.seed}/{number}"
    rng, generators = random.Random(stream), list(GENERATORS.values())
    request = Request(profile, (*corpus.shipped(), *runner.job.seeds))
    for generator in rng.choices(generators, [generator.share for generator in generators], k=_DRAWS):
        program = nth_program(generator, request, rng.getrandbits(48), number)
        if is_small(program) and count_ops(program) <= LONGEST_SOURCE:
            break
    return program, f"{runner.job.activity} #{number} ({generator.name})", rng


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


def try_stage(
    runner: FuzzJobRunner, examination: Examination, subject: str, case: Case, request: TargetRequest
) -> Stage:
    """Judges one case, and leaves it to the caller to record. Raises `Declined`."""
    recipe = examination.target.compiler.recipe(case.program, case.settings)
    (result,) = examination.run([(case.settings, recipe)])
    runner.counts(request).subject[subject].compiler_seconds += result.reply.seconds
    if result.judgement is None:
        raise Declined(recipe.guard)
    return Stage(examination, result.judgement, recipe.contract, result.reply)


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
