"""Where jobs run. The local pool has one worker process for each job at a time, and replaces those that die."""

from __future__ import annotations

import contextlib
import socket
import subprocess
import sys
from collections.abc import Sequence
from multiprocessing.connection import Connection, wait
from typing import Any, Protocol

from qfuzz.campaign.pools.packing import packed
from qfuzz.targets import processes
from qfuzz.targets.client import host_environment
from qfuzz.targets.request import TargetRequest
from qfuzz.worker.messages import Job, JobResult, JobSettings

Ended = tuple[Job[Any], JobResult[Any]]


class Pool(Protocol):
    @property
    def free(self) -> int:
        """How many more jobs can start now."""

    @property
    def size(self) -> int:
        """How many jobs can run at once now."""

    def begin(self, requests: Sequence[TargetRequest]) -> None:
        """These targets have been described, and the work on them starts."""

    def submit(self, job: Job[Any], settings: JobSettings) -> None: ...

    def collect(self, patience: float) -> list[Ended]:
        """The jobs that ended, each as the very object that was submitted. Waits up to `patience` seconds for one."""

    def close(self) -> None:
        """Ends every job, worker and host now."""


class _Worker:
    def __init__(self) -> None:
        ours, theirs = socket.socketpair()
        with theirs:
            self.process = processes.start(
                [sys.executable, "-P", "-m", "qfuzz.worker.main", str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
                stdout=subprocess.DEVNULL,
                env=host_environment(),
            )
        self.connection = Connection(ours.detach())
        self.job: Job[Any] | None = None

    def end(self, patience: float) -> None:
        """An idle worker closes its hosts; those of a killed one notice that it is gone."""
        self.connection.close()
        processes.end(self.process, patience)


class LocalPool:
    def __init__(self, size: int) -> None:
        self._workers = [_Worker() for _ in range(size)]

    @property
    def free(self) -> int:
        return sum(worker.job is None for worker in self._workers)

    @property
    def size(self) -> int:
        return len(self._workers)

    def begin(self, requests: Sequence[TargetRequest]) -> None:
        pass

    def submit(self, job: Job[Any], settings: JobSettings) -> None:
        worker = next(worker for worker in self._workers if worker.job is None)
        worker.job = job
        with contextlib.suppress(ConnectionError):  # `collect` finds it dead
            worker.connection.send_bytes(packed(job, settings))

    def collect(self, patience: float) -> list[Ended]:
        ready = wait([worker.connection for worker in self._workers if worker.job is not None], patience)
        ended: list[Ended] = []
        for index, worker in enumerate(self._workers):
            if worker.connection in ready and (job := worker.job) is not None:
                try:
                    ended.append((job, worker.connection.recv()))
                    worker.job = None
                except (EOFError, OSError):
                    ended.append((job, JobResult(lost=True)))
                    worker.end(0)
                    self._workers[index] = _Worker()
        return ended

    def close(self) -> None:
        for worker in self._workers:
            worker.connection.close()
            if worker.job is not None:
                worker.process.terminate()
        for worker in self._workers:
            worker.end(0.5 if worker.job is None else 0.1)
