import random
from collections import Counter

import pytest

from qfuzz.campaign import review
from qfuzz.campaign.events import Found, Started
from qfuzz.program.errors import UsageError
from qfuzz.store.database import Store
from qfuzz.store.findings import unmerge
from qfuzz.store.records import find_record, load_records
from qfuzz.store.tally import Row
from qfuzz.worker.messages import Pace
from qfuzz.worker.pacing import Pacer
from support.planted import planted_campaign


def test_an_identity_compiler_yields_nothing(monkeypatch, tmp_path):
    summary = planted_campaign(monkeypatch, tmp_path, "Identity")
    totals = summary.as_json()
    assert totals["programs"] == 150
    assert totals["verdicts"]["pass"] == totals["checks"] >= 150
    assert (totals["findings"], summary.exit_status) == ([], 0)


@pytest.mark.parametrize(
    ("fault", "kind", "programs"),
    [
        ("DropsT", "miscompile", 100),
        ("SwapsOperands", "miscompile", 100),
        ("WrongLayout", "miscompile", 20),
        ("LosesPhase", "global-phase", 150),
        ("CrossesCondition", "miscompile", 300),
        ("Segfaults", "crash", 30),
        ("Loops", "hang", 20),
    ],
)
def test_a_planted_fault_becomes_one_finding(fault, kind, programs, monkeypatch, tmp_path):
    summary = planted_campaign(monkeypatch, tmp_path, fault, programs=programs, timeout=2 if kind == "hang" else 30)
    totals = summary.as_json()
    (finding,) = totals["findings"]
    assert (finding["component"], finding["kind"], finding["status"]) == (fault, kind, "new")
    assert finding["ops"] <= 5
    assert finding["hits"] == totals["verdicts"]["undecided" if kind == "hang" else "fail"]
    assert (totals["verdicts"]["error"], summary.exit_status) == (0, 1)


def test_findings_are_saved_before_they_are_announced(monkeypatch, tmp_path):
    events = []

    def listener(event):
        events.append(type(event))
        if isinstance(event, Found):
            with Store(tmp_path) as store:
                assert find_record(store, event.record.finding.id).finding.script

    planted_campaign(monkeypatch, tmp_path, "DropsT", listener=listener)
    assert events[0] is Started
    assert events.count(Found) == 1


def test_a_second_run_continues_with_other_programs(monkeypatch, tmp_path):
    def verdicts(folder, programs):
        return planted_campaign(monkeypatch, tmp_path / folder, "DropsT", programs=programs).as_json()["verdicts"]

    first = verdicts("halves", 80)
    both = verdicts("halves", 80)
    assert both == verdicts("whole", 160)
    assert both["fail"] != 2 * first["fail"]


def test_a_loud_bug_does_not_hide_its_neighbour_and_users_can_merge_and_mark_them(monkeypatch, tmp_path):
    first, second = planted_campaign(monkeypatch, tmp_path, "TwoBugs").records
    with Store(tmp_path) as store:
        kept = review.merge_findings(store, first.finding.id[:5], second.finding.id)
        assert (kept.finding.id, kept.hits) == (second.finding.id, first.hits + second.hits)
        assert review.mark(store, first.finding.id, "known", "https://example.org/1").status == "known"
    summary = planted_campaign(monkeypatch, tmp_path, "TwoBugs")
    assert [(record.link, record.hits > kept.hits) for record in summary.records] == [("https://example.org/1", True)]
    assert summary.exit_status == 0
    with Store(tmp_path) as store:
        unmerge(store, first.finding.id)
        assert sorted(record.status for record in load_records(store)) == ["known", "new"]
        with pytest.raises(UsageError, match="unknown finding"):
            find_record(store, "zzz")


def test_subjects_share_time_and_not_calls():
    costs = {"cheap": 0.005, "dear": 0.5, "favoured": 0.05}
    pacer, rng, spent = (
        Pacer({name: Pace(1 + (name == "favoured")) for name in costs}, timed=True),
        random.Random(0),
        Counter(),
    )
    for _ in range(60_000):
        for name in pacer.choose(rng):
            pacer.charge(name, Row(), costs[name])
            spent[name] += costs[name]
    assert spent["dear"] == pytest.approx(spent["cheap"], rel=0.15)
    assert spent["favoured"] == pytest.approx(2 * spent["cheap"], rel=0.15)
