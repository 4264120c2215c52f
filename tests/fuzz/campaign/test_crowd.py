"""What lets the coordinator serve many workers."""

import json
import pickle
import time
from dataclasses import replace
from types import SimpleNamespace

import pytest

from qfuzz.campaign.acceptance import Acceptance
from qfuzz.campaign.budget import Budget
from qfuzz.campaign.dispatch import Dispatcher
from qfuzz.campaign.finding_index import FindingIndex
from qfuzz.campaign.pools.cluster import ClusterPool
from qfuzz.campaign.pools.packing import Paces, packed
from qfuzz.crashes.baseline import Baseline
from qfuzz.crashes.finding import Finding, Outcome
from qfuzz.oracles.verdict import Judgement, Kind, Verdict
from qfuzz.program.errors import UsageError
from qfuzz.program.form import Program
from qfuzz.store.database import Store
from qfuzz.store.tally import Tally, Version
from qfuzz.targets.builds import Build
from qfuzz.targets.request import TargetRequest
from qfuzz.targets.settings import Case, Settings, Step
from qfuzz.worker.grouping import Knowledge
from qfuzz.worker.jobs import Describe, Description, Fuzz
from qfuzz.worker.messages import JobResult, JobSettings, Pace, Sighting
from qfuzz.worker.sorting import Triage
from support.planted import gates

REQUEST, SETTINGS = TargetRequest("qiskit"), JobSettings(seed=1, timeout=10, deterministic=False)
CASE = Case(Program.of(1, gates("t 0")), Settings((Step("RemoveBarriers"),)))
FAILURE = Judgement(Verdict.FAIL, kind=Kind.CRASH, message="it broke")
EXAMPLE = Finding("group", "qiskit", "2.0.0", Outcome.UNTRIAGED, FAILURE, "RemoveBarriers", "", CASE, (CASE, CASE))


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path, create=True) as store:
        yield store


def dispatcher_on(store, pool):
    return Dispatcher(store, pool, Budget(None, None, time.monotonic()), SETTINGS, 0)


def test_a_packed_job_arrives_whole_with_what_was_learnt_since_the_last():
    knowledge = Knowledge()
    fuzz = Fuzz(REQUEST, "grammar", range(3), {REQUEST: Paces(a=Pace(1, 2))}, knowledge, (("lead", CASE.program),))
    for name in "ab":
        knowledge.learn(finding := replace(EXAMPLE, id=name), "2.0.0")
        for job in (fuzz, Triage(REQUEST, "group", EXAMPLE, (finding,), 1, 1)):
            assert pickle.loads(packed(job, SETTINGS)) == (job, SETTINGS)


def test_a_waiting_example_keeps_its_history_and_it_is_checked_when_needed(store):
    def resumed():
        return FindingIndex(store, Acceptance(Baseline())).waiting["group"]

    FindingIndex(store, Acceptance(Baseline())).sight(Sighting(REQUEST, "group", "family", "unlisted", 1, EXAMPLE))
    assert resumed().finding is None  # so it has been saved again
    assert resumed().whole_example().history == EXAMPLE.history
    store.execute("UPDATE clusters SET example = json_set(example, '$.history', json(?))", json.dumps([{"no": 1}]))
    with pytest.raises(UsageError, match="not valid"):
        resumed().whole_example()


def test_meetings_that_wait_are_saved_later(store):
    dispatcher, tally, version = dispatcher_on(store, None), Tally(), Version("qiskit", "2.0.0")
    tally.of[version].meeting["a|b"] = tally.of[version].subject["a"]["pass"] = 1
    for checks, saved in ((1, 0), (2, 2), (3, 3)):
        dispatcher.count(tally)
        dispatcher.save_counts(meetings=bool(saved))
        counts = Tally.load(store, meetings=True).of[version]
        assert (counts.subject["a"].checks, counts.meeting["a|b"]) == (checks, saved)


@pytest.mark.parametrize("size_after", [0, 16])
def test_a_machine_that_leaves_does_not_end_the_run_and_dying_workers_do(store, size_after):
    def collect(patience):
        pool.size = size_after
        return [(job, JobResult(lost=True)) for job in jobs]

    pool = SimpleNamespace(size=16, submit=lambda *_: None, collect=collect)
    dispatcher, jobs = dispatcher_on(store, pool), [Describe(REQUEST) for _ in range(16)]
    for job in jobs:
        dispatcher.submit(job)
    if size_after:
        with pytest.raises(UsageError, match="in a row died"):
            dispatcher.collect()
    else:
        assert len(dispatcher.collect()) == 16


def test_a_worker_whose_compiler_is_edited_is_not_used():
    ours = Build("qiskit", "2.0.0", "one platform", published=True)

    def problem(theirs):
        result = JobResult(Description("qiskit", theirs.version, (), {}, theirs))
        return ClusterPool._problem(SimpleNamespace(_builds={REQUEST: ours}), Describe(REQUEST), result, None)

    assert problem(replace(ours, digest="another platform")) is None
    assert "files of qiskit" in problem(Build("qiskit", "2.0.0", "edited"))
    assert "2.1.0" in problem(replace(ours, version="2.1.0"))
