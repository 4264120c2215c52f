"""Runs a campaign's jobs on a Dask cluster, whose workers may come and go."""

from __future__ import annotations

import contextlib
import functools
import logging
import pickle
import queue
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from qfuzz.campaign.pools import cluster_task
from qfuzz.campaign.pools.local import Ended, LocalPool
from qfuzz.campaign.pools.packing import packed
from qfuzz.program.errors import UsageError
from qfuzz.targets.builds import Build
from qfuzz.targets.request import TargetRequest
from qfuzz.worker.jobs import Describe, Description
from qfuzz.worker.messages import Job, JobResult, JobSettings

LOOK_EVERY = 1.0  # seconds between looks at who is there
FETCHERS = 16  # each result is a round trip through the scheduler, and the coordinator must not wait for those in turn


@dataclass
class _Member:
    threads: int
    unchecked: list[TargetRequest]
    is_usable: bool = False
    tasks: dict[Any, Job[Any] | None] = field(default_factory=dict)  # by future; None asks for qfuzz's version


class ClusterPool:
    """The targets are first described here. A worker gets jobs once it has shown the same builds."""

    def __init__(self, address: str, notify: Callable[[str], None]) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise UsageError("--cluster needs Dask; install qfuzz with its `cluster` extra") from None
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        try:
            self._client = Client(address, timeout=15, set_as_default=False)
        except (OSError, ValueError, RuntimeError, TypeError) as error:
            raise UsageError(f"cannot reach a Dask scheduler at {address}: {error}") from error
        self._address, self._notify = address, notify
        self._requests: Sequence[TargetRequest] = ()
        self._local: LocalPool | None = LocalPool(1)
        self._builds: dict[TargetRequest, Build] = {}
        self._members: dict[str, _Member] = {}
        self._done: queue.SimpleQueue[tuple[str, Any, Future[Any]]] = queue.SimpleQueue()
        self._fetchers = ThreadPoolExecutor(FETCHERS)
        self._looked_at = 0.0

    @property
    def free(self) -> int:
        if self._local is not None:
            return self._local.free
        return sum(member.threads - len(member.tasks) for member in self._members.values() if member.is_usable)

    @property
    def size(self) -> int:
        return 1 if self._local else sum(member.threads for member in self._members.values() if member.is_usable)

    def submit(self, job: Job[Any], settings: JobSettings) -> None:
        if self._local is not None:
            self._local.submit(job, settings)
            return
        free = (
            name for name, member in self._members.items() if member.is_usable and len(member.tasks) < member.threads
        )
        self._start(next(free), job, settings)

    def begin(self, requests: Sequence[TargetRequest]) -> None:
        if self._local is not None:
            self._local.close()
        self._local, self._requests = None, requests
        if not self._present():
            self._notify("waiting for workers to join the cluster")

    def _start(self, name: str, job: Job[Any] | None, settings: JobSettings) -> None:
        call = (cluster_task.qfuzz_version,) if job is None else (cluster_task.run, packed(job, settings))
        future = self._client.submit(*call, workers=[name], allow_other_workers=False, pure=False)
        self._members[name].tasks[future] = job
        future.add_done_callback(functools.partial(self._fetch, name))

    def _fetch(self, name: str, done: Any) -> None:
        with contextlib.suppress(RuntimeError):  # the pool has been closed
            fetching = self._fetchers.submit(done.result, timeout=10)
            fetching.add_done_callback(lambda fetched: self._done.put((name, done, fetched)))

    def collect(self, patience: float) -> list[Ended]:
        if self._local is not None:
            return self._collect_descriptions(self._local, patience)
        ended = self._look_around() if time.monotonic() - self._looked_at > LOOK_EVERY else []
        with contextlib.suppress(queue.Empty):
            for _ in range(max(1, self._done.qsize())):  # and no later ones, since workers are waiting for jobs
                ended += self._finish(*self._done.get(timeout=patience))
        return ended

    def _collect_descriptions(self, local: LocalPool, patience: float) -> list[Ended]:
        ended = local.collect(patience)
        self._builds |= {job.request: result.value.build for job, result in ended if result.value}
        return ended

    def _present(self) -> dict[str, int]:
        try:
            if self._client.status == "running":
                return self._client.nthreads()
        except (OSError, RuntimeError):
            pass
        raise UsageError(f"lost the Dask scheduler at {self._address}; the next run continues the campaign")

    def _look_around(self) -> list[Ended]:
        self._looked_at, present = time.monotonic(), self._present()
        lost: list[Ended] = []
        for name in self._members.keys() - present.keys():
            member = self._members.pop(name)
            self._client.cancel(list(member.tasks))
            if member.is_usable:
                self._notify(f"worker {name} left")
                lost += [(job, JobResult(lost=True)) for job in member.tasks.values() if job is not None]
        for name in present.keys() - self._members.keys():
            self._members[name] = _Member(present[name], list(self._requests))
            self._start(name, None, _CHECKING)
        return lost

    def _finish(self, name: str, future: Any, fetched: Future[Any]) -> list[Ended]:
        member = self._members.get(name)
        if member is None or future not in member.tasks:
            return []
        job = member.tasks.pop(future)
        try:
            answer = fetched.result()
        except Exception as error:  # whatever went wrong over there, the job is lost
            if member.is_usable and job is not None:
                return [(job, JobResult(lost=True))]
            self._notify(f"worker {name} is not used: it cannot run qfuzz ({type(error).__name__}: {error})")
            return []
        result = None if job is None else pickle.loads(answer)
        if member.is_usable and job is not None and result is not None and result.fatal is None:
            return [(job, result)]
        problem = self._problem(job, result, answer)
        was_usable, member.is_usable = member.is_usable, problem is None and not member.unchecked
        if problem is not None:
            self._notify(f"worker {name} is not used: {problem}")
        elif member.unchecked:
            self._start(name, Describe(member.unchecked.pop()), _CHECKING)
        else:
            self._notify(f"worker {name} joined")
        return [(job, JobResult(lost=True))] if was_usable and job is not None else []

    def _problem(self, job: Job[Any] | None, result: JobResult[Any] | None, answer: Any) -> str | None:
        if job is None or result is None:
            version = cluster_task.qfuzz_version()
            return None if answer == version else f"it has qfuzz {answer}, and this run has {version}"
        if not isinstance(result.value, Description):
            return result.fatal or f"it cannot start {job.request.text}"
        theirs, ours = result.value.build, self._builds[job.request]
        if theirs.version != ours.version:
            return f"it has {job.request.text} {theirs.version}, and this run has {ours.version}"
        return None if theirs.is_same(ours) else f"its files of {job.request.text} {ours.version} are not this run's"

    def close(self) -> None:
        if self._local is not None:
            self._local.close()
        self._fetchers.shutdown(wait=False, cancel_futures=True)
        if self._client.status == "running":
            with contextlib.suppress(OSError, RuntimeError):
                self._client.run(cluster_task.release, on_error="ignore", callback_timeout=1)
        self._client.close()


_CHECKING = JobSettings(seed=0, timeout=30, deterministic=False)
