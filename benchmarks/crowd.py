"""Whether the coordinator keeps up with many workers, whose results are recorded ones.

python benchmarks/crowd.py FOLDER [WORKERS] [SECONDS]

A copy of the campaign in FOLDER is continued for a moment to record real results. It is then continued on a Dask
cluster on loopback, whose threads sleep for as long as each job would take, and answer with that much of the recording.
"""

from __future__ import annotations

import itertools
import multiprocessing
import pickle
import shutil
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any
from unittest import mock

from distributed import LocalCluster

from qfuzz.campaign.coordinator import Campaign
from qfuzz.campaign.dispatch import Dispatcher
from qfuzz.campaign.options import RunOptions
from qfuzz.campaign.pools import cluster_task
from qfuzz.campaign.pools.local import Ended
from qfuzz.worker.jobs import Fuzz
from qfuzz.worker.messages import Fuzzed, Job, JobResult
from qfuzz.worker.sorting import Triage

RECORDED_SECONDS = 60
THREADS = 50  # of each Dask worker
Recording = dict[tuple[str, str, str], list[JobResult[Any]]]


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


def stretched(results: list[JobResult[Fuzzed]], programs: int) -> JobResult[Fuzzed]:
    """As many recorded results together as hold that many programs."""
    whole = JobResult(fuzzed := Fuzzed())
    for result in itertools.takewhile(lambda _: fuzzed.programs < programs, itertools.cycle(results)):
        assert result.value is not None
        whole.tally.add(result.tally, meetings=True)
        whole.seconds += result.seconds
        fuzzed.programs += max(1, result.value.programs)
        fuzzed.keep += result.value.keep
        for group, sighting in result.value.sightings.items():
            fuzzed.sightings.setdefault(group, replace(sighting, hits=0)).hits += sighting.hits
    return whole


def serve(recording: Recording, workers: int, caller: Connection) -> None:
    def replay(payload: bytes) -> bytes:
        started, (job, _) = time.monotonic(), pickle.loads(payload)
        alike = [one for sort, held in recording.items() if sort[:2] == sort_of(job)[:2] for one in held]
        results = recording[sort_of(job)] or alike
        result = stretched(results, len(job.numbers)) if isinstance(job, Fuzz) else results[0]
        if isinstance(job, Triage):  # a bug that the campaign has, as most triage finds
            result = replace(result, value=result.value._replace(finding=job.known[hash(job.group) % len(job.known)]))
        answer = pickle.dumps(result)
        time.sleep(max(0.0, started + result.seconds - time.monotonic()))
        return answer

    cluster_task.run = replay
    options = {"processes": False, "protocol": "tcp://", "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=workers // THREADS, threads_per_worker=THREADS, memory_limit=0, **options) as cluster:
        caller.send(cluster.scheduler_address)
        caller.recv()


def main(source: Path, workers: int = 1000, seconds: int = 240) -> None:
    samples: list[tuple[float, float, int, int]] = []

    def sample(dispatcher: Dispatcher, ended: list[Ended]) -> None:
        if seconds / 2 < time.monotonic() - dispatcher.budget.started < seconds:
            samples.append((time.monotonic(), time.process_time(), len(dispatcher.running), len(ended)))

    with tempfile.TemporaryDirectory() as scratch:
        recording = record(folder := shutil.copytree(source, Path(scratch, "campaign")))
        ours, theirs = multiprocessing.Pipe()
        server = multiprocessing.get_context("spawn").Process(target=serve, args=(recording, workers, theirs))
        server.start()
        try:
            observed_run(RunOptions(folder, seconds=seconds * 1.25, cluster=ours.recv()), sample)
        finally:
            server.kill()
    elapsed, cpu = (last - first for first, last in zip(samples[0][:2], samples[-1][:2], strict=True))
    busy = sum((now[0] - before[0]) * now[2] for before, now in itertools.pairwise(samples)) / elapsed
    jobs = sum(ended for *_, ended in samples)
    print(f"{workers} workers, of which {busy / workers:.1%} have a job, on average over {elapsed:.0f} s")
    print(f"{jobs / elapsed:.1f} results a second; the coordinator uses {cpu / elapsed:.1%} of a core")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
