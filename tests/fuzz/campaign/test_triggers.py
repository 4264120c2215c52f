"""Campaigns that tell a listed bug from a new one with no other build to ask."""

import itertools
import re

import pytest

from qfuzz.crashes.baseline import Baseline, Entry, amend_baseline, read_baseline, write_baseline
from qfuzz.program.form import Program
from qfuzz.regress.baselining import update_baseline
from qfuzz.store.database import Store
from support import planted
from support.planted import case_of, gates, planted_campaign, triaged

DROPS_T = planted.FAULTS["DropsT"]


@pytest.fixture
def run(monkeypatch, tmp_path):
    """The baseline lists the bug of `listed`, which a program of one `gate` shows, and the pass then does `source`."""
    folders = itertools.count()

    def run(source, listed=DROPS_T, gate="t", programs=40):
        if not (path := tmp_path / "known.toml").exists():
            monkeypatch.setitem(planted.FAULTS, "Identity", listed)
            write_baseline(path, [Entry(triaged(case_of(Program.of(1, gates(f"{gate} 0")), "Identity")))])
        monkeypatch.setitem(planted.FAULTS, "Identity", source)
        monkeypatch.setattr("qfuzz.crashes.triage.identity._learnt", {})  # the one target stands for many builds
        options = {"baseline": str(path), "references": ("none",), "programs": programs}
        summary = planted_campaign(monkeypatch, tmp_path / str(next(folders)), "Identity", **options)
        assert summary.errors == []
        return summary

    return run


def test_a_new_fault_of_the_listed_shape_is_new_and_has_its_own_cause(run):
    assert run(DROPS_T).exit_status == 0
    summary = run(DROPS_T.replace("!= 't'", "not in ('t', 's')"))
    told = {one["status"]: one for one in (record.as_json() for record in summary.records)}
    assert (summary.exit_status, told["known"]["trigger"]) == (1, "a t gate")
    assert told["new"]["trigger"].startswith("an s ")
    assert told["new"]["cause"] != told["known"]["cause"]


def test_a_quiet_bug_shows_behind_a_crash_that_takes_all_its_cases(run, monkeypatch):
    crashes = planted._when("h", "raise IndexError('this gate is not in the table')")
    program = Program.of(2, gates("h 0", "t 1"))
    monkeypatch.setattr("qfuzz.worker.sources.nth_with_parent", lambda *_: (program, None))
    summary = run(f"{crashes}\n{DROPS_T}", crashes, "h", programs=5)
    assert [(str(record.finding.kind), record.status) for record in summary.failing] == [("miscompile", "new")]


def test_on_its_own_build_an_entry_from_before_triggers_still_covers_its_shape(run, tmp_path, monkeypatch):
    run(DROPS_T, programs=1)
    path = tmp_path / "known.toml"
    path.write_text(re.sub(r"(?ms)^trigger = \[.*?\]\n", "", path.read_text()))
    programs = [Program.of(1, gates("t 0")), Program.of(1, gates("s 0", "s 0"))]
    monkeypatch.setattr("qfuzz.worker.sources.nth_with_parent", lambda *given: (programs[given[-1] % 2], None))
    summary = run(f"{DROPS_T}\nif compiled.count_ops().get('s', 0) > 1:\n    compiled.z(0)", programs=120)
    assert (summary.exit_status, len({record.as_json()["cause"] for record in summary.records})) == (0, 2)


def test_an_entry_without_a_trigger_keeps_its_id_and_gets_one(run, tmp_path):
    run(DROPS_T, programs=1)
    path = tmp_path / "known.toml"
    ((identity, entry),) = read_baseline(path).entries.items()
    path.write_text(re.sub(r"(?ms)^trigger = \[.*?\]\n", "", path.read_text()).replace("format = 2", "format = 1"))
    summary, before = run(DROPS_T), read_baseline(path)
    assert [(record.finding.id, record.status) for record in summary.records] == [(identity, "known")]
    after = Baseline(dict(before.entries))
    with Store(summary.folder) as store:
        assert "trigger" in [edit.action for edit in update_baseline(after, store)]
    amend_baseline(path, before, after)
    assert read_baseline(path).entries[identity].finding.trigger == entry.finding.trigger
