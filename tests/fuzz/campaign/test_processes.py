"""Campaigns that lose processes, on one machine and on a cluster."""

import contextlib
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest
from distributed import Client, LocalCluster

from qfuzz.campaign.coordinator import Campaign
from qfuzz.campaign.events import Notice, Progress
from qfuzz.campaign.options import RunOptions
from qfuzz.campaign.pools import cluster_task
from qfuzz.campaign.pools.local import LocalPool
from qfuzz.campaign.summary import summarise
from qfuzz.program.errors import UsageError
from qfuzz.store.database import Store
from qfuzz.targets.request import TargetRequest
from qfuzz.worker.grouping import Knowledge
from qfuzz.worker.jobs import Fuzz
from qfuzz.worker.messages import JobSettings
from support.command import COMMAND, qfuzz_json

RUN = ["run", "--target", "qiskit", "--generator", "grammar", "--pass", "RemoveBarriers", "--baseline", "none"]


def eventually(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    return result


def is_gone(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.skipif(sys.platform != "linux", reason="no limit")
def test_a_worker_is_refused_runaway_memory_and_says_so():
    five_gib_when_read = map(np.empty, [5 << 27])
    job = Fuzz(TargetRequest("qiskit"), "grammar", range(0), {}, Knowledge(), given=five_gib_when_read)
    with contextlib.closing(LocalPool(1)) as pool:
        pool.submit(job, JobSettings(seed=1, timeout=10, deterministic=True))
        [(_, result)] = pool.collect(120)
    assert not result.lost
    assert "MemoryError" in result.internal_errors[""].message


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
def test_a_killed_worker_is_replaced_and_no_process_outlives_its_campaign(ending, tmp_path):
    def total(name):
        with Store(tmp_path / "qfuzz-out") as store:
            return summarise(store).as_json()[name]

    with subprocess.Popen([*COMMAND, *RUN, "--jobs", "1"], cwd=tmp_path, stdout=subprocess.PIPE, text=True) as run:
        try:
            assert run.stdout.readline().startswith("seed")
            eventually(lambda: total("checks"))  # a run that is stopped before its first check is inconclusive
            family = psutil.Process(run.pid).children(recursive=True)
            psutil.Process(run.pid).children()[0].kill()
            eventually(lambda: all(map(is_gone, family)))
            eventually(lambda: len(psutil.Process(run.pid).children(recursive=True)) >= 3)
            family = psutil.Process(run.pid).children(recursive=True)
        finally:
            run.send_signal(ending)
        run.communicate(timeout=60)
    assert run.returncode == (0 if ending == signal.SIGTERM else -signal.SIGKILL)
    eventually(lambda: all(map(is_gone, family)))
    before = total("programs")
    assert qfuzz_json(*RUN, "--jobs", 1, "--programs", 5, cwd=tmp_path)["programs"] == before + 5


def test_a_cluster_names_a_worker_that_differs_and_survives_one_that_leaves(tmp_path):
    def pretend_to_be_older():
        from qfuzz.campaign.pools import cluster_task

        cluster_task.metadata = type("Older", (), {"version": staticmethod(lambda name: "0.0.1")})

    notices = []
    with (
        LocalCluster(
            n_workers=3, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, memory_limit=0
        ) as cluster,
        Client(cluster) as client,
    ):
        odd, leaving, _ = client.nthreads()
        client.run(pretend_to_be_older, workers=[odd])

        def listener(event):
            if isinstance(event, Notice):
                notices.append(event.text)
            elif isinstance(event, Progress) and f"worker {leaving} joined" in notices:
                if leaving in client.nthreads():
                    client.retire_workers([leaving], close_workers=True)
                elif f"worker {leaving} left" in notices and event.tally.verdicts()["pass"]:
                    campaign.stop()

        options = RunOptions(
            tmp_path, ("qiskit",), ("RemoveBarriers",), ("grammar",), 300, cluster=cluster.scheduler_address
        )
        campaign = Campaign(options, listener)
        summary = campaign.run()
    assert f"worker {odd} is not used: it has qfuzz 0.0.1, and this run has {cluster_task.qfuzz_version()}" in notices
    assert f"worker {leaving} left" in notices
    assert summary.as_json()["checks"]


def test_a_cluster_without_dask_says_how_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(UsageError, match="`cluster` extra"):
        Campaign(RunOptions(tmp_path, cluster="tcp://127.0.0.1:1")).run()


def test_the_doctor_finds_the_planted_faults_in_every_compiler():
    result = qfuzz_json("doctor")
    assert [target["name"] for target in result["targets"]] == ["qiskit", "tket", "cirq"]
    assert all(list(target["checks"].values()) == [True] * 3 for target in result["targets"])


def test_a_run_whose_time_ends_while_a_reference_is_installed_ends_with_its_installer(monkeypatch, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent_index, ThreadPoolExecutor() as thread:
        monkeypatch.setenv("UV_DEFAULT_INDEX", f"http://127.0.0.1:{silent_index.getsockname()[1]}/simple")
        monkeypatch.setenv("QFUZZ_CACHE", str(tmp_path / "cache"))
        campaign = Campaign(RunOptions(tmp_path, ("qiskit",), seconds=300, jobs=1, references=("qiskit==2.0.0",)))
        running = thread.submit(campaign.run)
        silent_index.settimeout(300)
        with silent_index.accept()[0]:
            started = psutil.Process().children(recursive=True)
            workers = [one for one in started if "qfuzz.worker.main" in one.cmdline()]
            installing = [child for worker in workers for child in (worker, *worker.children(recursive=True))]
            campaign._budget._deadline = time.monotonic()
            summary = running.result()
            eventually(lambda: all(map(is_gone, installing)))
    assert installing and summary.exit_status == 3 and "before its targets were ready" in summary.gaps[0]
