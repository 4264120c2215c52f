"""Puts each case to both versions, and writes down how they differ."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass, field
from typing import NamedTuple

from qfuzz.crashes.finding import Finding
from qfuzz.crashes.triage.steps import untriaged
from qfuzz.oracles.examine import Examination, Result
from qfuzz.oracles.verdict import Judgement, Kind, Verdict
from qfuzz.program.form import Program
from qfuzz.regress.measures import Gauge, Measures
from qfuzz.regress.outcome import Metric
from qfuzz.regress.significance import count_pair, is_worse
from qfuzz.store.tally import NO_TARGET
from qfuzz.targets.compiler import Declined, Recipe
from qfuzz.targets.request import TargetRequest
from qfuzz.targets.settings import Case, Settings
from qfuzz.worker.jobs import Fuzz
from qfuzz.worker.messages import Fuzzed, JobResult, JobSettings
from qfuzz.worker.runner import BATCH, Batch, FuzzJobRunner
from qfuzz.worker.session import WorkerSession

OLD, NEW = 0, 1
MEASURED = ("preset", "pass", "synthesis")


class WorstCase(NamedTuple):
    """A case in which the new version fell behind by `gap`."""

    gap: float
    request: TargetRequest
    example: Finding


@dataclass
class FuzzedBoth(Fuzzed):
    worst: dict[tuple[str, Metric], WorstCase] = field(default_factory=dict)  # by subject and metric


@dataclass(frozen=True, kw_only=True)
class FuzzBoth(Fuzz):
    """`request` is the new version."""

    old: TargetRequest

    def make_runner(self, session: WorkerSession, settings: JobSettings, result: JobResult[Fuzzed]) -> FuzzJobRunner:
        result.value = FuzzedBoth()
        return PairedJobRunner(session, self, settings, result)


class PairedJobRunner(FuzzJobRunner):
    job: FuzzBoth
    fuzzed: FuzzedBoth

    def heft_of(self, program: Program) -> float:
        return 1

    @property
    def _requests(self) -> tuple[TargetRequest, TargetRequest]:
        return self.job.old, self.job.request

    def examine(
        self, program: Program, origin: str, request: TargetRequest | None = None
    ) -> list[tuple[str, Settings, Judgement]]:
        old, new = (self.open(program, origin, request) for request in self._requests)
        if old is None or new is None:
            return []
        batches: tuple[list[tuple[str, Settings, Recipe]], ...] = [], []
        for subject, settings, recipe in self._draw(new.target, program, self.job.request):
            with contextlib.suppress(Declined):
                batches[OLD].append((subject, settings, old.target.compiler.recipe(program, settings)))
                batches[NEW].append((subject, settings, recipe))
                continue
            self._pacer(self.job.request).charge(subject, self.counts().subject[subject])
        results: list[list[Result]] = [[], []]
        for side in self.rng.sample((OLD, NEW), 2):  # whichever goes second may find the caches warm
            results[side] = self._run((old, new)[side], batches[side], origin, self._requests[side])
        gauges, measured = (Gauge(old), Gauge(new)), set()
        for (subject, settings, _), before, after in zip(batches[NEW], *results, strict=True):
            if before.judgement is None or after.judgement is None:
                continue
            case = Case(program, settings)
            if subject not in measured and new.target.compiler.subjects[subject].category in MEASURED:
                measured.add(subject)
                self._measure(subject, case, gauges[OLD](before), gauges[NEW](after), origin)
        return []

    def _run(self, examination: Examination, batch: Batch, origin: str, request: TargetRequest) -> list[Result]:
        parts = (batch[start : start + BATCH] for start in range(0, len(batch), BATCH))
        return [result for part in parts for result in self.run(examination, part, origin, request)]

    def _measure(self, subject: str, case: Case, old: Measures, new: Measures, origin: str) -> None:
        for metric in old.keys() & new.keys():
            count_pair(self.result.tally.of[NO_TARGET], subject, metric, old[metric], new[metric])
            held, gap = self.fuzzed.worst.get((subject, metric)), new[metric] - old[metric]
            if is_worse(metric, old[metric], new[metric]) and (held is None or held.gap < gap):
                failure = Judgement(Verdict.FAIL, Kind.QUALITY, symptom=str(metric), component=subject)
                example = untriaged(self.target, case, failure, origin=origin)
                self.fuzzed.worst[subject, metric] = WorstCase(gap, self.job.request, example)
