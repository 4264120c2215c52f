"""Whether the coordinator keeps up with many workers, whose results are recorded ones.

python benchmarks/crowd.py FOLDER RECORDING [WORKERS] [SECONDS]

Unless the file RECORDING exists, a copy of the campaign in FOLDER is continued for a moment to record real results. A
copy is then continued on a Dask cluster on loopback, whose tasks sleep for as long as each job would take, and answer
with that much of the recording. The second half of the time is measured.
"""

from __future__ import annotations

import asyncio
import functools
import io
import itertools
import logging
import multiprocessing
import pickle
import random
import shutil
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import dask
import psutil
from distributed import LocalCluster, Worker

from qfuzz.campaign.coordinator import Campaign
from qfuzz.campaign.dispatch import Dispatcher
from qfuzz.campaign.options import RunOptions
from qfuzz.campaign.pools import cluster_task
from qfuzz.campaign.pools.local import Ended
from qfuzz.worker.jobs import Fuzz
from qfuzz.worker.messages import Fuzzed, Job, JobResult
from qfuzz.worker.runner import MOST_KEPT
from qfuzz.worker.sorting import Triage

RECORDED_SECONDS = 80
LONGEST_PART = 64  # seconds of the recording in one answer
THREADS = 250  # of each Dask worker
Recording = dict[tuple[str, str, str], list[JobResult[Any]]]


class Sample(NamedTuple):
    """Running totals, in seconds but for the results."""

    wall: float
    process: float
    main_thread: float
    scheduler: float
    results: int
    triages: int
    served: float  # the workers' seconds in those results


class Pickled:
    """Arrives as the value, which is pickled only once."""

    def __init__(self, value: Any) -> None:
        self.data = pickle.dumps(value)

    def __reduce__(self) -> Any:
        return pickle.loads, (self.data,)


class Skimmer(pickle.Unpickler):
    """Leaves out a job's seeds and paces, to keep a thousand workers cheap."""

    def find_class(self, module: str, name: str) -> Any:
        return (lambda data: None) if name in ("loads", "_paces_in") else super().find_class(module, name)


def sort_of(job: Job[Any]) -> tuple[str, str, str]:
    return job.request.text, job.purpose, job.activity if isinstance(job, Fuzz) else ""


def observed_run(options: RunOptions, observe: Any) -> None:
    collect = Dispatcher.collect

    def observing(dispatcher: Dispatcher) -> list[Ended]:
        observe(dispatcher, ended := collect(dispatcher))
        return ended

    with mock.patch.object(Dispatcher, "collect", observing):
        Campaign(options).run()


def record(folder: Path) -> Recording:
    recording: Recording = defaultdict(list)

    def keep(_: Dispatcher, ended: list[Ended]) -> None:
        for job, result in ended:
            recording[sort_of(job)] += [result] * (result.value is not None)

    observed_run(RunOptions(folder, cpu_seconds=RECORDED_SECONDS, jobs=1), keep)
    return recording


def stretched(results: list[JobResult[Fuzzed]], seconds: float) -> JobResult[Fuzzed]:
    """As many recorded results together as took that long. Every probe is news, as it is to a worker's first job."""
    whole = JobResult(fuzzed := Fuzzed())
    for result in itertools.takewhile(lambda _: whole.seconds < seconds, itertools.cycle(results)):
        assert result.value is not None
        whole.tally.add(result.tally, meetings=True)
        whole.seconds += result.seconds
        fuzzed.keep = [*fuzzed.keep, *result.value.keep][:MOST_KEPT]
        for group, sighting in result.value.sightings.items():
            fuzzed.sightings.setdefault(group, replace(sighting, hits=0)).hits += sighting.hits
    for version, probes in (pair for result in results for pair in result.reached.items()):
        whole.reached[version] = list({*whole.reached.get(version, ()), *probes})
    return whole


def serve(recording: Recording, workers: int, address: str, caller: Connection) -> None:
    """Runs the workers. Asked about a stretch of time, it answers with the seconds that they worked in it."""
    worked: list[tuple[float, float]] = []

    def alike(target: str, purpose: str) -> list[JobResult[Any]]:
        return [one for sort, held in recording.items() if sort[:2] == (target, purpose) for one in held]

    @functools.cache
    def parts(target: str, seconds: int) -> dict[str, Any]:
        whole = stretched(alike(target, Fuzz.purpose), seconds)
        return {name: Pickled(part) for name, part in (vars(whole) | vars(whole.value)).items()}

    def answer_to(job: Job[Any]) -> JobResult[Any]:
        results = recording.get(sort_of(job)) or alike(*sort_of(job)[:2])
        result = random.choice(results)
        if isinstance(job, Fuzz):
            each = sum(one.seconds for one in results) / sum(one.value.programs for one in results)
            seconds = each * len(job.numbers) * random.uniform(0.8, 1.2)
            part = parts(job.request.text, min(LONGEST_PART, 1 << int(seconds).bit_length()))
            fuzzed = Fuzzed(len(job.numbers), part["sightings"], part["keep"])
            result = JobResult(fuzzed, part["tally"], seconds, reached=part["reached"])
        elif isinstance(job, Triage):  # a bug that the campaign has, as most triage finds
            twin = random.Random(job.group).choice([one for one in job.known if one and one.script])
            result = replace(result, value=result.value._replace(finding=twin))
        return result

    async def replay(payload: bytes) -> bytes:  # a thousand threads would fight for the interpreter
        job, _ = Skimmer(io.BytesIO(payload)).load()
        answer = pickle.dumps(result := answer_to(job))
        worked.append((started := time.monotonic(), started + result.seconds))
        await asyncio.sleep(result.seconds)
        return answer

    async def work() -> None:
        for first in range(0, workers, THREADS):
            await Worker(address, nthreads=min(THREADS, workers - first), host="127.0.0.1", memory_limit=0, **quiet)
        while True:
            start, end = await asyncio.to_thread(caller.recv)
            caller.send(sum(max(0.0, min(last, end) - max(first, start)) for first, last in worked))

    cluster_task.run, quiet = replay, {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    dask.config.set({"distributed.worker.profile.enabled": False})
    logging.disable(logging.WARNING)
    asyncio.run(work())


def schedule(caller: Connection) -> None:
    with LocalCluster(n_workers=0, protocol="tcp://", host="127.0.0.1", dashboard_address=None) as cluster:
        caller.send(cluster.scheduler_address)
        caller.recv()


def measure(folder: Path, recording: Recording, workers: int, seconds: int) -> None:
    samples, counts = list[Sample](), dict[str, Any](results=0, triages=0, served=0.0)

    def sample(dispatcher: Dispatcher, ended: list[Ended]) -> None:
        counts["results"] += len(ended)
        counts["triages"] += sum(isinstance(job, Triage) for job, _ in ended)
        counts["served"] += sum(result.seconds for _, result in ended)
        if (now := time.monotonic()) - dispatcher.budget.started > seconds / 2 * (1 + len(samples)):
            theirs = sum(psutil.Process(scheduler.pid).cpu_times()[:2])
            samples.append(Sample(now, time.process_time(), time.thread_time(), theirs, **counts))
            dispatcher.budget.is_stopped = len(samples) == 2

    spawn, (ours, theirs) = multiprocessing.get_context("spawn"), multiprocessing.Pipe()
    (scheduler := spawn.Process(target=schedule, args=(theirs,))).start()
    address, (ours, theirs) = (kept := ours).recv(), multiprocessing.Pipe()
    (server := spawn.Process(target=serve, args=(recording, workers, address, theirs))).start()
    try:
        observed_run(RunOptions(folder, cluster=address), sample)
        ours.send([one.wall for one in samples])
        worked = ours.recv()
    finally:
        server.kill()
        scheduler.kill()
        kept.close()
    spent = Sample(*(last - first for first, last in zip(*samples, strict=True)))
    print(f"{workers} workers, busy {worked / workers / spent.wall:.1%} of {spent.wall:.0f} s on the wall clock")
    print(f"{spent.results} results hold {spent.served:.0f} worker-seconds; {spent.triages} are of triage")
    shares = {"coordinator": spent.main_thread, "Dask's client": spent.process - spent.main_thread}
    for name, cpu in {**shares, "Dask's scheduler": spent.scheduler}.items():
        each = f"{1000 * cpu / spent.results:.1f} ms a result, {1000 * cpu / spent.served:.3f} ms a worker-second"
        needed = workers * cpu / spent.served
        print(f"{name}: {each}, so {needed:.1%} of a core for busy workers; it used {cpu / spent.wall:.1%}")


def main(source: Path, stored: Path, workers: int = 1000, seconds: int = 240) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        if not stored.exists():
            stored.write_bytes(pickle.dumps(record(shutil.copytree(source, Path(scratch, "recorded")))))
        measure(shutil.copytree(source, Path(scratch, "replayed")), pickle.loads(stored.read_bytes()), workers, seconds)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), *map(int, sys.argv[3:]))
