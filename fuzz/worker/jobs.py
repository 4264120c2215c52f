"""The jobs of a campaign, apart from `Triage`, which is in `sorting`."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from qfuzz.changed.diff import Diff
from qfuzz.changed.plan import Survey
from qfuzz.changed.survey import survey
from qfuzz.crashes.finding import Finding
from qfuzz.crashes.triage.replay import Replayed, replay
from qfuzz.crashes.triage.steps import FIRST_LIMIT_SHARE, prove
from qfuzz.oracles.verdict import Kind
from qfuzz.targets.builds import Build, build_of
from qfuzz.targets.companions import untested_line
from qfuzz.targets.compiler import Declined, Subject
from qfuzz.targets.settings import Case
from qfuzz.worker.activities import activities, examine_given
from qfuzz.worker.messages import Fuzzed, FuzzJob, Job, JobResult, JobSettings
from qfuzz.worker.runner import FuzzJobRunner
from qfuzz.worker.session import WorkerSession


@dataclass(frozen=True)
class Description:
    compiler: str
    version: str
    subjects: tuple[Subject, ...]
    skipped: Mapping[str, str]
    build: Build
    untested: str = ""  # a line on the subjects that are lost for want of a package


class Describe(Job[Description]):
    purpose = "describe"

    def run(self, session: WorkerSession, settings: JobSettings, result: JobResult[Description]) -> None:
        target = session.target(self.request)
        target.check_gates()
        compiler, untested = target.compiler, untested_line(target) or ""
        subjects, skipped = tuple(compiler.subjects.values()), dict(compiler.skipped)
        result.value = Description(compiler.name, target.version, subjects, skipped, build_of(target), untested)


@dataclass(frozen=True)
class Trace(Job[Survey]):
    """Learns which of the subjects run the diff's code, within `seconds` of CPU."""

    purpose = "trace"
    diff: Diff
    subjects: tuple[str, ...]
    seconds: float

    def run(self, session: WorkerSession, settings: JobSettings, result: JobResult[Survey]) -> None:
        result.value = survey(session.target(self.request), self.diff, self.subjects, settings.seed, self.seconds)


class Fuzz(FuzzJob):
    def make_runner(self, session: WorkerSession, settings: JobSettings, result: JobResult[Fuzzed]) -> FuzzJobRunner:
        return FuzzJobRunner(session, self, settings, result)

    def run(self, session: WorkerSession, settings: JobSettings, result: JobResult[Fuzzed]) -> None:
        with self.make_runner(session, settings, result) as runner:
            for origin, program in self.given:
                with runner.one_program():
                    examine_given(runner, program, origin)
                    if self.repeats:
                        runner.counts().file[origin].finished += 1
            for number in self.numbers:
                with runner.one_program():
                    activities()[self.activity].run(runner, number)


@dataclass(frozen=True)
class Examine(Fuzz):
    """Judges cases of one step from outside, each with its origin. A pass gets what else it needs, such as a device."""

    cases: tuple[tuple[str, Case], ...] = ()

    def run(self, session: WorkerSession, settings: JobSettings, result: JobResult[Fuzzed]) -> None:
        with self.make_runner(session, settings, result) as runner:
            for origin, case in self.cases:
                name, compiler = case.settings.steps[0].name, runner.target.compiler
                if name in compiler.subjects and name not in self.paces[self.request]:
                    continue  # the run is narrowed to other passes
                with runner.one_program(), contextlib.suppress(Declined):
                    complete = next(compiler.isolate(name, case.program, case.settings), case.settings)
                    recipe = compiler.recipe(case.program, complete)
                    if (examination := runner.open(case.program, origin)) is not None:
                        runner.run(examination, [(name, complete, recipe)], origin, self.request)


class Rechecked(NamedTuple):
    outcome: Replayed
    finding: Finding | None = None  # as it fails in this version


@dataclass(frozen=True)
class Recheck(Job[Rechecked]):
    """Replays a finding of the baseline, or of an earlier version."""

    purpose = "recheck"
    finding: Finding

    def run(self, session: WorkerSession, settings: JobSettings, result: JobResult[Rechecked]) -> None:
        target = session.target(self.request)
        replayed = replay(target, self.finding, settings.timeout * FIRST_LIMIT_SHARE)
        finding = replace(self.finding, version=target.version) if replayed.result is Replayed.STILL_FAILS else None
        if finding is not None and finding.kind is not Kind.HANG:  # a hang was held to the long limit when it was found
            finding = replace(finding, judgement=replayed.failure or finding.judgement)
            finding = replace(prove(target, finding, settings.timeout), outcome=finding.outcome)
        result.value = Rechecked(replayed.result, finding)
