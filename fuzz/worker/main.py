"""Runs jobs against warm hosts. `python -m qfuzz.worker.main FD` serves them over a socket."""

from __future__ import annotations

import contextlib
import gc
import os
import resource
import signal
import sys
import threading
import time
import traceback
from multiprocessing.connection import Connection

from qfuzz.program.errors import UsageError
from qfuzz.store.errors import InternalErrorRecord
from qfuzz.store.tally import NO_TARGET
from qfuzz.targets import processes
from qfuzz.targets.client import MEMORY_LIMIT
from qfuzz.worker import jobs, sorting  # noqa: F401 - loaded before the first job, and before the collector is frozen
from qfuzz.worker.messages import FuzzJob, Job, JobResult, JobSettings, T
from qfuzz.worker.session import WorkerSession

COLLECT_AFTER = 20_000  # new objects; a check makes thousands, and hardly any cycle


def run_job(session: WorkerSession, job: Job[T], settings: JobSettings) -> JobResult[T]:
    result: JobResult[T] = JobResult()
    session.deadline = time.monotonic() + settings.seconds_left
    session.settle_clock(result.tally)
    session.record_reach(settings.probed, is_on=isinstance(job, FuzzJob))
    start = session.clock()
    try:
        job.run(session, settings, result)
    except TimeoutError:
        result.out_of_time = True
    except UsageError as error:
        result.fatal = str(error)
    except Exception:  # a fault of qfuzz's own costs one job, and is shown
        result.internal_errors[""] = InternalErrorRecord(job.request.text, traceback.format_exc(limit=-4), job.case)
        result.tally.of[NO_TARGET].subject[""]["error"] += 1
    result.reached = session.take_reached()
    result.seconds = session.clock() - start
    session.settle_clock(result.tally, job.purpose)
    return result


def _end_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(0.5)
    os._exit(1)


def _limit_memory() -> None:
    """A runaway check of our own then ends in a MemoryError, and does not take the machine down."""
    if sys.platform == "linux":
        processes.lower_limit(resource.RLIMIT_DATA, MEMORY_LIMIT)


def main() -> None:
    _limit_memory()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # unwinding ends an installer that is still at work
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
