"""When a worker triages, and for how long it waits on a hang."""

import time
from dataclasses import replace

import pytest

from qfuzz.campaign.acceptance import Acceptance
from qfuzz.campaign.budget import Budget
from qfuzz.campaign.finding_index import FindingIndex
from qfuzz.campaign.triage_queue import LONGEST_PAUSE, SHORTEST_TIMEOUT, TriageQueue
from qfuzz.crashes.baseline import Baseline
from qfuzz.crashes.finding import Finding, Outcome
from qfuzz.oracles.verdict import Judgement, Kind, Verdict
from qfuzz.program.form import Program
from qfuzz.store.database import Store
from qfuzz.store.tally import Tally, Version
from qfuzz.targets.request import TargetRequest
from qfuzz.targets.settings import Case, Settings, Step
from qfuzz.worker.jobs import Describe
from qfuzz.worker.messages import JobResult, JobSettings, Sighting
from qfuzz.worker.sorting import Triaged
from support.planted import gates

REQUEST, CASE = TargetRequest("qiskit"), Case(Program.of(1, gates("t 0")), Settings((Step("RemoveBarriers"),)))


@pytest.fixture
def queue(tmp_path):
    with Store(tmp_path, create=True) as store:
        index, versions = FindingIndex(store, Acceptance(Baseline())), {REQUEST: Version("qiskit", "2.0.0")}
        settings, budget = JobSettings(seed=1, timeout=30, deterministic=False), Budget(None, 900, time.monotonic())
        queue = TriageQueue(index, settings, versions, budget, Tally(), may_hurry=True)
        fuzz_for(queue, 200)
        yield queue


def fuzz_for(queue, seconds):
    queue.account(Describe(REQUEST), JobResult(seconds=seconds))


def meet(queue, group, kind=Kind.CRASH):
    failure = Judgement(Verdict.FAIL, kind=kind, message=group)
    example = Finding(group, "qiskit", "2.0.0", Outcome.UNTRIAGED, failure, "RemoveBarriers", "", CASE)
    queue.index.sight(Sighting(REQUEST, group, group, None, 1, example))


def settle(queue, job, seconds):
    finding = replace(job.example, outcome=Outcome.DISMISSED)
    queue.account(job, JobResult(Triaged(finding, None), seconds=seconds))
    queue.index.settle(job.group, finding, 0)


def test_failures_after_a_burst_wait_for_the_next_one_unless_nothing_else_is_left(queue):
    for group in "ab":
        meet(queue, group)
        settle(queue, queue.next_job(nothing_else=False), 1)
    assert queue.next_job(nothing_else=False) is None
    meet(queue, "c")
    meet(queue, "d")
    assert queue.next_job(nothing_else=False) is None
    settle(queue, queue.next_job(nothing_else=True), 1)
    fuzz_for(queue, LONGEST_PAUSE)
    assert queue.next_job(nothing_else=False).group == "d"


def test_a_wrong_result_goes_before_an_error_and_a_hang_delays_neither(queue):
    meet(queue, "hang", Kind.HANG)
    settle(queue, queue.next_job(nothing_else=False), 300)
    meet(queue, "a")
    meet(queue, "b", Kind.MISCOMPILE)
    assert [queue.next_job(nothing_else=False).group for _ in range(2)] == ["b", "a"]


def test_the_wait_for_a_hang_shrinks_once_hangs_have_had_their_share(queue):
    waits = []
    for group in "abc":
        meet(queue, group, Kind.HANG)
        waits.append((job := queue.next_job(nothing_else=True)).timeout)
        assert not job.is_hurried  # so a case that is merely slow is settled at once, and not tried again
        settle(queue, job, job.timeout)
    assert waits == [30, 15, SHORTEST_TIMEOUT]
