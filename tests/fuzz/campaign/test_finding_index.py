from dataclasses import replace

import pytest

from qfuzz.campaign.acceptance import Acceptance
from qfuzz.campaign.finding_index import FindingIndex
from qfuzz.crashes.baseline import Baseline, Entry
from qfuzz.crashes.trigger.needs import decode_trigger
from qfuzz.program.form import Measure, Program, Reset
from qfuzz.store.database import Store
from qfuzz.store.facts import tested_builds as builds_of
from qfuzz.store.records import load_records
from qfuzz.targets.builds import Build
from qfuzz.targets.request import TargetRequest
from qfuzz.worker.messages import Sighting
from support.planted import case_of, gates, planted_campaign, triaged

REQUEST = TargetRequest("qiskit")


@pytest.fixture
def store(monkeypatch, tmp_path):
    planted_campaign(monkeypatch, tmp_path, "Identity", programs=1)
    with Store(tmp_path) as store:
        yield store


def test_a_bug_that_hid_among_the_hits_of_another_takes_its_own_hit(store):
    loud, hidden = (triaged(case_of(Program.of(2, gates(gate)), "TwoBugs")) for gate in ("t 0", "cx 0 1"))
    index = FindingIndex(store, Acceptance(Baseline()))
    index.sight(Sighting(REQUEST, "group", "family", None, 3, loud))
    index.settle("group", loud, 0)
    index.sight(Sighting(REQUEST, "group", "family", loud.id, 2, hidden))
    index.settle("group", hidden, 0)
    assert {record.finding.id: record.hits for record in load_records(store)} == {loud.id: 4, hidden.id: 1}


def test_a_listed_example_still_serves_once_the_campaign_has_its_own(store):
    own = triaged(case_of(Program.of(1, gates("t 0")), "DropsT"))
    listed = replace(own, case=case_of(Program.of(2, gates("t 1")), "DropsT"), script="")
    index = FindingIndex(store, Acceptance(Baseline({listed.id: Entry(listed)})))
    index.file(own, REQUEST, 0)
    assert index.known("qiskit", own.version) == [own, listed]


@pytest.mark.parametrize(
    ("beside", "is_accepted_here", "statuses"),
    [
        (Reset((0,)), True, ["known"]),
        (Measure((0,), (0,)), True, ["known", "new"]),
        (Reset((0,)), False, ["known", "new"]),
    ],
)
def test_on_a_listed_build_a_part_of_the_trigger_joins_a_further_form(store, beside, is_accepted_here, statuses):
    listed = triaged(case_of(Program.of(1, gates("t 0")), "DropsT"))
    listed = replace(listed, trigger=decode_trigger(["operation: reset", "symbol"]))
    form = replace(
        listed, id="0000form", case=case_of(Program.of(1, [beside, *gates("t 0")], 1), "DropsT"), trigger=None
    )
    builds = tuple(builds_of(store).values()) if is_accepted_here else (Build("qiskit", listed.version, "edited"),)
    index = FindingIndex(store, Acceptance(Baseline({listed.id: Entry(listed, accepted_on=builds)}), is_shipped=True))
    for finding in (form, listed):
        index.file(finding, REQUEST, 0)
    assert sorted(record.status for record in load_records(store)) == statuses


@pytest.mark.parametrize(("need", "statuses"), [("earlier step", ["known"]), ("symbol", ["known", "new"])])
def test_on_a_listed_build_a_form_may_need_other_gates_and_nothing_else(store, need, statuses):
    listed = triaged(case_of(Program.of(1, gates("t 0")), "DropsT"))
    listed = replace(listed, trigger=decode_trigger(["operation: t", "earlier step"]))
    form = replace(listed, id="0000form", shape="Hadamard", trigger=decode_trigger(["operation: h", need]))
    entry = Entry(listed, accepted_on=tuple(builds_of(store).values()))
    index = FindingIndex(store, Acceptance(Baseline({listed.id: entry}), is_shipped=True))
    for finding in (listed, form):
        index.file(finding, REQUEST, 0)
    assert sorted(record.status for record in load_records(store)) == statuses
