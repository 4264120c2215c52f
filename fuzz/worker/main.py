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
    InternalErrorRecord,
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


def run_job(session: WorkerSession, job: Job, settings: JobSettings) -> JobResult:
    result = JobResult()
    session.deadline = time.monotonic() + settings.seconds_left
    session.settle_clock(result.tally)
    start = session.clock()
    try:
        target = session.target(job.request)
        version = Version(target.compiler.name, target.version)
        match job:
            case SelfRunning():
                job.run(session, settings, result)
            case Describe():
                target.check_gates()
                subjects = tuple(target.compiler.subjects.values())
                result.description = Description(
                    *version, subjects, dict(target.compiler.skipped), build_of(target), untested_line(target) or ""
                )
            case Trace():
                result.survey = survey(target, job.diff, job.subjects, settings.seed, job.seconds)
            case Fuzz():
                _fuzz(FuzzJobRunner(session, job, settings, result), job)
            case Triage():
                result.finding, result.change = triage_and_sort(session, job, settings)
            case Recheck():
                _recheck(session, job, settings, result)
    except TimeoutError:
        result.out_of_time = True
    except UsageError as error:
        result.fatal = str(error)
    except Exception:  # a fault of qfuzz's own costs one job, and is shown
        case = job.example.case if isinstance(job, Triage) else None
        result.internal_errors[""] = InternalErrorRecord(job.request.text, traceback.format_exc(limit=-4), case)
        result.tally.of[NO_TARGET]["subject", "", "error"] += 1
    result.seconds = session.clock() - start
    session.settle_clock(
        result.tally,
        next(kind for kind in (Describe, Trace, Fuzz, Triage, Recheck) if isinstance(job, kind)).__name__.lower(),
    )
    return result


def _fuzz(runner: FuzzJobRunner, job: Fuzz) -> None:
    with runner:
        for origin, program in job.given:
            with runner.one_program():
                runner.examine(program, origin)
                runner.counts()["file", origin, "finished"] += bool(job.repeats)
        for number in job.numbers:
            with runner.one_program():
                activities()[job.activity].run(runner, number)


def _recheck(session: WorkerSession, job: Recheck, settings: JobSettings, result: JobResult) -> None:
    target, finding = session.target(job.request), job.finding
    result.replay = replay(target, finding, settings.timeout * FIRST_LIMIT_SHARE)
    if result.replay.result is Replayed.STILL_FAILS:
        finding = replace(finding, version=target.version)
        if result.replay.failure is not None and finding.kind is not Kind.HANG:
            finding = replace(finding, judgement=result.replay.failure)
        # A hang was held to the long limit when it was found.
        result.finding = (
            finding
            if finding.kind is Kind.HANG
            else replace(prove(target, finding, settings.timeout), outcome=finding.outcome)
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
    session = WorkerSession()
    with Connection(int(sys.argv[1])) as coordinator, contextlib.suppress(EOFError, ConnectionError):
        while True:
            coordinator.send(run_job(session, *coordinator.recv()))
    session.close()


if __name__ == "__main__":
    main()
