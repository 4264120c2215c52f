"""In a worker: compiles one of the user's circuits on both versions with a few seeds, and measures the outputs."""

from __future__ import annotations

import contextlib
import random
from collections import Counter
from dataclasses import dataclass, field

from qfuzz.crashes.triage.steps import untriaged
from qfuzz.files.checking import SEEDS
from qfuzz.oracles.conformance import Nonconforming
from qfuzz.oracles.examine import Examination, Result
from qfuzz.oracles.limits import Undecided
from qfuzz.oracles.verdict import Judgement, Kind, Verdict
from qfuzz.program.form import Program
from qfuzz.regress.measures import Measures, size_of_output
from qfuzz.regress.outcome import Metric
from qfuzz.regress.pairing import NEW, OLD, FuzzBoth, FuzzedBoth, PairedJobRunner, WorstCase
from qfuzz.regress.significance import count_pair, is_worse
from qfuzz.store.tally import NO_TARGET, counted_as
from qfuzz.targets.compiler import Declined, Recipe
from qfuzz.targets.request import TargetRequest
from qfuzz.targets.settings import Case, Device, Settings
from qfuzz.worker.messages import Fuzzed, JobResult, JobSettings
from qfuzz.worker.runner import FuzzJobRunner
from qfuzz.worker.session import WorkerSession


def label_of(origin: str, subject: str) -> str:
    return f"{origin} with {subject}"


@dataclass
class Compared(FuzzedBoth):
    """`verdicts` has the old version's and the new one's, with a failure under its kind."""

    rounds: int = 0
    verdicts: tuple[Counter[str], Counter[str]] = field(default_factory=lambda: (Counter(), Counter()))
    declined: str = ""

    def add(self, other: Compared) -> None:
        self.rounds, self.declined = self.rounds + other.rounds, self.declined or other.declined
        for own, more in zip(self.verdicts, other.verdicts, strict=True):
            own.update(more)


@dataclass(frozen=True, kw_only=True)
class CompareWorkload(FuzzBoth):
    """Each round has its own seed. Without a `device`, it also has its own random settings."""

    subject: str
    device: Device | None
    rounds: range = range(0)

    @property
    def label(self) -> str:
        return label_of(self.given[0][0], self.subject)

    def make_runner(self, session: WorkerSession, settings: JobSettings, result: JobResult[Fuzzed]) -> FuzzJobRunner:
        result.value = Compared()
        return _WorkloadRunner(session, self, settings, result)


class _WorkloadRunner(PairedJobRunner):
    job: CompareWorkload
    fuzzed: Compared

    def examine(
        self, program: Program, origin: str, request: TargetRequest | None = None
    ) -> list[tuple[str, Settings, Judgement]]:
        self.counts().generator[self.job.activity].programs -= self.job.rounds.start > 0  # it is counted once
        sides = [side for request in self._requests if (side := self.open(program, origin, request))]
        for number in self.job.rounds:
            self.mind_cpu()
            try:
                if len(sides) < len(self._requests):
                    raise Declined("one of the versions cannot build it")
                self._compare(sides, origin, random.Random(f"{self.settings.seed} {self.job.label} {number}"))
            except Declined as reason:
                self.fuzzed.declined = str(reason)
            self.fuzzed.rounds += 1
        return []

    def _compare(self, sides: list[Examination], origin: str, rng: random.Random) -> None:
        job, program, compiler = self.job, sides[NEW].program, self.target.compiler
        if job.device and compiler.backend_support:
            settings = compiler.backend_support.settings(job.subject, program, job.device, rng.randrange(SEEDS))
        else:
            settings = compiler.draw(job.subject, program, rng)
        recipes = [side.target.compiler.recipe(program, settings) for side in sides]
        measures: list[Measures] = [{}, {}]
        for at in rng.sample((OLD, NEW), 2):  # whichever goes second may find the caches warm
            (result,) = self.run(sides[at], [(job.subject, settings, recipes[at])], origin, self._requests[at])
            if (judgement := result.judgement) is not None:
                word = counted_as(judgement)
                self.fuzzed.verdicts[at][str(judgement.kind) if word == Verdict.FAIL else word] += 1
                measures[at] = {} if judgement.kind else self._measures(sides[at], recipes[at], result)
        old, new = measures
        for metric in old.keys() & new.keys():
            count_pair(self.result.tally.of[NO_TARGET], job.label, metric, old[metric], new[metric])
            held, gap = self.fuzzed.worst.get((job.label, metric)), new[metric] - old[metric]
            if is_worse(metric, old[metric], new[metric]) and (held is None or held.gap < gap):
                failure = Judgement(Verdict.FAIL, Kind.QUALITY, symptom=f"{metric} of {origin}", component=job.subject)
                example = untriaged(self.target, Case(program, settings), failure, origin=origin)
                self.fuzzed.worst[job.label, metric] = WorstCase(gap, job.request, example)

    def _measures(self, side: Examination, recipe: Recipe, result: Result) -> Measures:
        """An output whose meaning is undecided still has a size."""
        measures: Measures = {}
        with contextlib.suppress(Undecided, Nonconforming):
            for output in side.outputs(result.reply.answer)[:1]:
                measures = {**size_of_output(output.program), Metric.TIME: result.reply.seconds}
        if measures and self.job.device and (support := side.target.compiler.backend_support):
            source = f"{side.target.render(side.program)}\n{recipe.source}"
            if (error := side.target.value_of(source, support.estimated_error, side.limit)) is not None:
                measures[Metric.ERROR] = error
        return measures
