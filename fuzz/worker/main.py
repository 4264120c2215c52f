"""Runs jobs against warm hosts. `python -m qfuzz.worker.main FD` serves them over a socket."""

from __future__ import annotations

import contextlib
import gc
import os
import resource
import sys
import threading
import time
import traceback
from dataclasses import replace
from multiprocessing.connection import Connection

from qfuzz.changed.survey import survey
from qfuzz.crashes.triage.replay import Replayed, replay
from qfuzz.crashes.triage.steps import FIRST_LIMIT_SHARE, prove
from qfuzz.oracles.verdict import Kind
from qfuzz.program.errors import UsageError
from qfuzz.store.tally import NO_TARGET, Version
from qfuzz.targets.builds import build_of
from qfuzz.targets.client import MEMORY_LIMIT
from qfuzz.targets.companions import untested_line
from qfuzz.worker.activities import activities
from qfuzz.worker.messages import (
    Describe,
    Description,
    Fuzz,
    InternalError,
    Job,
    JobResult,
    JobSettings,
    Recheck,
    SelfRunning,
    Trace,
    Triage,
)
from qfuzz.worker.runner import FuzzJobRunner
from qfuzz.worker.session import WorkerSession
from qfuzz.worker.sorting import triage_and_sort

COLLECT_AFTER = 20_000  # new objects; a check makes thousands, and hardly any cycle


def run_job(bench: WorkerSession, job: Job, terms: JobSettings) -> JobResult:
    report = JobResult()
    bench.deadline = time.monotonic() + terms.seconds_left
    bench.settle_clock(report.tally)
    start = bench.clock()
    try:
        target = bench.target(job.request)
        version = Version(target.compiler.name, target.version)
        match job:
            case SelfRunning():
                job.run(bench, terms, report)
            case Describe():
                target.check_gates()
                subjects = tuple(target.compiler.subjects.values())
                report.description = Description(
                    *version, subjects, dict(target.compiler.skipped), build_of(target), untested_line(target) or ""
                )
            case Trace():
                report.survey = survey(target, job.diff, job.subjects, terms.seed, job.seconds)
            case Fuzz():
                _fuzz(FuzzJobRunner(bench, job, terms, report), job)
            case Triage():
                report.finding, report.change = triage_and_sort(bench, job, terms)
            case Recheck():
                _recheck(bench, job, terms, report)
    except TimeoutError:
        report.out_of_time = True
    except UsageError as error:
        report.fatal = str(error)
    except Exception:  # a fault of qfuzz's own costs one job, and is shown
        case = job.example.case if isinstance(job, Triage) else None
        report.mistakes[""] = InternalError(job.request.text, traceback.format_exc(limit=-4), case)
        report.tally.of[NO_TARGET]["subject", "", "error"] += 1
    report.seconds = bench.clock() - start
    bench.settle_clock(
        report.tally,
        next(kind for kind in (Describe, Trace, Fuzz, Triage, Recheck) if isinstance(job, kind)).__name__.lower(),
    )
    return report


def _fuzz(shift: FuzzJobRunner, job: Fuzz) -> None:
    with shift:
        for origin, program in job.given:
            with shift.one_program():
                shift.examine(program, origin)
                shift.counts()["file", origin, "finished"] += bool(job.repeats)
        for number in job.numbers:
            with shift.one_program():
                activities()[job.activity].run(shift, number)


def _recheck(bench: WorkerSession, job: Recheck, terms: JobSettings, report: JobResult) -> None:
    target, finding = bench.target(job.request), job.finding
    report.replay = replay(target, finding, terms.timeout * FIRST_LIMIT_SHARE)
    if report.replay.result is Replayed.STILL_FAILS:
        finding = replace(finding, version=target.version)
        if report.replay.failure is not None and finding.kind is not Kind.HANG:
            finding = replace(finding, judgement=report.replay.failure)
        # A hang was held to the long limit when it was found.
        report.finding = (
            finding
            if finding.kind is Kind.HANG
            else replace(prove(target, finding, terms.timeout), outcome=finding.outcome)
        )


def _end_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def _limit_memory() -> None:
    """A runaway check of our own then ends in a MemoryError, and does not take the machine down."""
    if sys.platform == "linux":
        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT if soft < 0 else min(MEMORY_LIMIT, soft), hard))


def main() -> None:
    _limit_memory()
    threading.Thread(target=_end_with_parent, args=(os.getppid(),), daemon=True).start()
    gc.freeze()  # what the imports made stays, and need not be searched at each collection
    gc.set_threshold(COLLECT_AFTER)
    bench = WorkerSession()
    with Connection(int(sys.argv[1])) as coordinator, contextlib.suppress(EOFError, ConnectionError):
        while True:
            coordinator.send(run_job(bench, *coordinator.recv()))
    bench.close()


if __name__ == "__main__":
    main()
