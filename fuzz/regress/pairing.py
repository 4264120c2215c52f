"""Puts each case to both versions, and writes down how they differ."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Sequence

from qfuzz.crashes.triage.steps import untriaged
from qfuzz.oracles.examine import Examination, Result
from qfuzz.oracles.verdict import Judgement, Kind, Verdict
from qfuzz.program.features import features_of
from qfuzz.program.form import Program
from qfuzz.regress.jobs import FuzzBoth, WorstCase
from qfuzz.regress.measures import Gauge, Measures
from qfuzz.regress.significance import count_pair, is_worse
from qfuzz.store.tally import NO_TARGET
from qfuzz.targets.compiler import Declined, Recipe
from qfuzz.targets.request import TargetRequest
from qfuzz.targets.settings import Case, Settings
from qfuzz.worker.activities import activities
from qfuzz.worker.messages import JobResult, JobSettings
from qfuzz.worker.runner import BATCH, FuzzJobRunner
from qfuzz.worker.session import WorkerSession

OLD, NEW = 0, 1
MEASURED = ("preset", "pass", "synthesis")
_Batch = Sequence[tuple[str, Settings, Recipe]]


def fuzz_both(session: WorkerSession, job: FuzzBoth, settings: JobSettings, result: JobResult) -> None:
    with PairedJobRunner(session, job, settings, result) as runner:
        for number in job.numbers:
            with runner.one_program():
                activities()[job.activity].run(runner, number)


class PairedJobRunner(FuzzJobRunner):
    job: FuzzBoth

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
            self._charge(subject, 2e-5, self.job.request)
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

    def _run(self, examination: Examination, batch: _Batch, origin: str, request: TargetRequest) -> list[Result]:
        counts, program, results = self.counts(request), examination.program, []
        for start in range(0, len(batch), BATCH):
            part = batch[start : start + BATCH]
            replies = examination.run([(settings, recipe) for _, settings, recipe in part])
            for subject, settings, _ in part:
                before = time.process_time()
                results.append(result := next(replies))
                hung = result.judgement is not None and result.judgement.kind is Kind.HANG
                self._charge(subject, result.reply.cost + time.process_time() - before, request, in_full=hung)
                counts["subject", subject, "compiler_seconds"] += result.reply.seconds
                if result.judgement is not None:
                    counts["subject", subject, "changed"] += result.changed
                    self._meetings[request, subject, features_of(program)] += 1
                    self.record(subject, Case(program, settings), result.judgement, origin, request)
        return results

    def _measure(self, subject: str, case: Case, old: Measures, new: Measures, origin: str) -> None:
        for metric in old.keys() & new.keys():
            count_pair(self.result.tally.of[NO_TARGET], subject, metric, old[metric], new[metric])
            name, gap = f"{subject}|{metric}", new[metric] - old[metric]
            held = self.result.sightings.get(name)
            if is_worse(metric, old[metric], new[metric]) and not (isinstance(held, WorstCase) and held.gap >= gap):
                failure = Judgement(Verdict.FAIL, Kind.QUALITY, symptom=str(metric), component=subject)
                example = untriaged(self.target, case, failure, origin=origin)
                self.result.sightings[name] = WorstCase(
                    self.job.request, name, "", None, example=example, subject=subject, metric=metric, gap=gap
                )
