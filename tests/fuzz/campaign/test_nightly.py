import json
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

from qfuzz.campaign import review
from qfuzz.cli.baseline import baseline as baseline_command
from qfuzz.crashes.baseline import read_baseline, write_baseline
from qfuzz.store.database import Store
from qfuzz.store.facts import remember_fixed
from qfuzz.store.tally import Version
from support.command import qfuzz
from support.planted import FAULTS, planted_campaign, planted_target

ROOT = Path(__file__).parents[3]


@pytest.fixture
def update(tmp_path, capsys):
    def update(folder):
        baseline_command(tmp_path / "known.toml", out=tmp_path / folder, as_json=True)
        return sorted((change["action"], change["id"]) for change in json.loads(capsys.readouterr().out)["changes"])

    return update


@pytest.fixture
def night(monkeypatch, tmp_path):
    def night(folder, fault="DropsT", **options):
        baseline = tmp_path / "known.toml"
        options = {"programs": 60, "baseline": str(baseline) if baseline.exists() else "none", **options}
        return planted_campaign(monkeypatch, tmp_path / folder, fault, **options)

    return night


def edit_entries(tmp_path, **changes):
    path = tmp_path / "known.toml"
    write_baseline(path, [replace(entry, **changes) for entry in read_baseline(path).entries.values()])


def test_a_bug_is_known_then_fixed_then_back(night, update, monkeypatch, tmp_path):
    version, first = planted_target().version, night("first")
    identity = first.records[0].finding.id
    assert (first.exit_status, update("first"), update("first")) == (1, [("added", identity)], [])

    second = night("second", seed=2)
    assert ([record.status for record in second.records], second.exit_status) == (["known"], 0)

    with monkeypatch.context() as mended:
        mended.setitem(FAULTS, "DropsT", FAULTS["Identity"])
        third = night("third")
    assert (third.now_fixed, third.records, third.exit_status) == ((identity,), [], 0)
    with Store(tmp_path / "third") as store:
        remember_fixed(store, third.now_fixed, [Version("qiskit", version)])
    assert update("third") == [("closed", identity)]
    assert not read_baseline(tmp_path / "known.toml").entries[identity].covers(version)

    # One program hardly meets the bug, so it is the replay that finds it.
    fourth = night("fourth", programs=1)
    assert ([record.status for record in fourth.records], fourth.exit_status) == (["new"], 1)
    assert update("fourth") == [("outside", identity)]


def test_an_entry_covers_one_bug_and_not_its_pass(night, update, tmp_path):
    night("first", "TwoBugs", programs=150)
    (_, kept), (_, dropped) = update("first")
    write_baseline(tmp_path / "known.toml", [read_baseline(tmp_path / "known.toml").entries[kept]])
    second = night("second", "TwoBugs", programs=150)
    assert {record.finding.id: record.status for record in second.records} == {kept: "known", dropped: "new"}
    assert second.exit_status == 1

    with Store(tmp_path / "second") as store:
        review.merge_findings(store, dropped, kept)
    assert update("second") == [("added", dropped)]
    assert read_baseline(tmp_path / "known.toml").entries[dropped].duplicate_of == kept
    assert [record.status for record in night("third", "TwoBugs", programs=150).records] == ["known"]


def test_links_come_from_marks_and_the_users_words_stay(night, update, tmp_path):
    identity = night("first").records[0].finding.id
    update("first")
    edit_entries(tmp_path, versions=">=1.0", note="ask Kim")
    for link, changes in (("https://example.org/1", [("linked", identity)]), ("https://example.org/2", [])):
        with Store(tmp_path / "first") as store:
            review.mark(store, identity, "known", link)
        assert update("first") == changes
    entry = read_baseline(tmp_path / "known.toml").entries[identity]
    assert (entry.versions, entry.link, entry.note) == (">=1.0", "https://example.org/1", "ask Kim")


def test_passing_on_an_older_release_closes_nothing(night, update, tmp_path):
    identity = night("first").records[0].finding.id
    update("first")
    edit_entries(tmp_path, versions="")
    with Store(tmp_path / "older", create=True) as store:
        remember_fixed(store, [identity], [Version("qiskit", "1.0.0")])
    assert update("older") == []


def test_a_nightly_job_from_its_settings_file(tmp_path):
    source = (ROOT / "tests/support/own_code/qiskit_passes.py").read_text()
    (tmp_path / "mine.py").write_text(source)
    (tmp_path / "summary.md").write_text("an earlier step")
    (tmp_path / "qfuzz.toml").write_text(
        'target = "qiskit"\npass = "mine:CancelTooMuch"\ncontract = "gates=s,h features=measure"\n'
        'generator = "grammar"\n'
        'programs = 15\nseed = 1\njobs = 1\nbaseline = "none"\njunit = "ci/junit.xml"\nsummary = "summary.md"'
    )
    result = qfuzz("run", cwd=tmp_path)
    assert result.returncode == 1, result.stderr
    assert int(ElementTree.parse(tmp_path / "ci/junit.xml").getroot().get("failures")) >= 1
    assert (tmp_path / "summary.md").read_text().startswith("an earlier step\n## qfuzz: ")
    assert "added" in qfuzz("baseline", "known.toml", cwd=tmp_path).stdout

    (tmp_path / "mine.py").write_text(source.replace('"cx", "s")', '"cx")'))
    assert qfuzz("run", "--baseline", "known.toml", "--out", "second", cwd=tmp_path).returncode == 0
    assert "### Now fixed" in (tmp_path / "summary.md").read_text()
    assert "closed" in qfuzz("baseline", "known.toml", "--out", "second", cwd=tmp_path).stdout


def test_a_bad_path_is_refused_before_the_run(tmp_path):
    result = qfuzz("run", "--junit", tmp_path, "--out", tmp_path / "out")
    assert (result.returncode, (tmp_path / "out").exists()) == (2, False)
    assert "it is not a file" in result.stderr


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_the_workflow_passes_actionlint():
    result = subprocess.run(["actionlint", ROOT / "docs/examples/nightly.yml"], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
