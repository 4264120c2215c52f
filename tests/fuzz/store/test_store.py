import contextlib
import json
import os
import resource
import sqlite3
import subprocess
from pathlib import Path

import pytest

from qfuzz.campaign.summary import summarise
from qfuzz.crashes import baseline
from qfuzz.program.form import Gate, Program
from qfuzz.reports.results import Results
from qfuzz.store import database as store_module
from qfuzz.store.corpus import Seeds
from qfuzz.store.database import FILE_NAME, FORMAT, Store, StoreError
from qfuzz.store.merge import merge_campaigns
from qfuzz.store.tally import Tally
from support import planted
from support.command import COMMAND, qfuzz
from support.planted import planted_campaign, planted_target

SAVED = Path(__file__).parents[1] / "formats"


def totals(folder):
    with Store(folder) as store:
        return summarise(store).as_json()


def restore(name, folder):
    """Returns the ids of its findings."""
    with contextlib.closing(sqlite3.connect(folder / FILE_NAME)) as database:
        database.executescript((SAVED / f"{name}.sql").read_text(encoding="utf-8"))
        return {row[0] for row in database.execute("SELECT id FROM findings")}


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_campaign_saved_in_each_format_opens_replays_and_continues(version, tmp_path):
    saved = restore(str(version), tmp_path)
    before = totals(tmp_path)
    assert saved and saved <= {finding["id"] for finding in before["findings"]}
    replayed = json.loads(qfuzz("replay", "--out", tmp_path, "--json").stdout)
    assert {row["id"] for row in replayed if row["result"] in ("still fails", "fixed")} == saved
    qfuzz("run", "--target", "qiskit", "--pass", "RemoveBarriers", "--programs", 5, "--jobs", 1, "--out", tmp_path)
    assert totals(tmp_path)["programs"] == before["programs"] + 5


@pytest.mark.parametrize("version", range(1, baseline.FORMAT + 1))
def test_a_baseline_saved_in_each_format_opens_and_replays(version):
    path = SAVED / f"baseline-{version}.toml"
    rows = json.loads(qfuzz("replay", "--from", path, "--json").stdout)
    assert [row["result"] in ("still fails", "fixed") for row in rows] == [True] * path.read_text().count("[[finding]]")


def changes_in(store):
    return {row["component"]: (row["change"], row["status"]) for row in Results.load(store).as_json()["findings"]}


COMPARED = {"Breaks": ("introduced", "new"), "Mends": ("fixed", "fixed"), "Stays": ("unchanged", "known")}


def test_a_comparison_of_format_1_keeps_its_changes(tmp_path):
    restore("comparison-1", tmp_path)
    for _ in range(2):
        with Store(tmp_path) as store:
            assert (changes_in(store), Results.load(store).exit_status) == (COMPARED, 1)


def test_a_read_only_folder_of_format_1_opens_and_is_left_alone(monkeypatch, tmp_path):
    if os.geteuid() == 0:  # root may write anywhere
        monkeypatch.setattr(os, "access", lambda path, mode: bool(os.stat(path).st_mode & mode << 6))
    restore("comparison-1", tmp_path)
    before = (tmp_path / FILE_NAME).read_bytes()
    (tmp_path / FILE_NAME).chmod(0o400)
    tmp_path.chmod(0o500)
    with Store(tmp_path) as store:
        assert changes_in(store) == COMPARED
        with pytest.raises(StoreError, match="readonly"):
            store.put("seed", 7)
    assert (tmp_path / FILE_NAME).read_bytes() == before


@pytest.mark.parametrize("name", [FILE_NAME, "lock"])
def test_no_file_is_made_through_a_link(name, tmp_path):
    (tmp_path / name).symlink_to(tmp_path / "elsewhere")
    with pytest.raises(StoreError, match="symbolic link"):
        Store(tmp_path, create=True, exclusive=True)
    assert not (tmp_path / "elsewhere").exists()


def test_a_linked_store_is_read_and_not_migrated_or_changed(tmp_path):
    restore("comparison-1", tmp_path)
    before, theirs = (tmp_path / FILE_NAME).read_bytes(), tmp_path / "theirs"
    theirs.mkdir()
    (theirs / FILE_NAME).symlink_to(tmp_path / FILE_NAME)
    with Store(theirs) as store:
        assert changes_in(store) == COMPARED
        with pytest.raises(StoreError, match="readonly"):
            store.put("seed", 7)
    assert (tmp_path / FILE_NAME).read_bytes() == before


@pytest.mark.parametrize("name", ["1", "comparison-1"])
def test_every_stored_counter_is_read_and_written_back_as_it_was(name, tmp_path):
    restore(name, tmp_path)
    with Store(tmp_path) as store, Store(tmp_path / "copy", create=True) as copy:
        Tally.load(store, meetings=True).save(copy)
        before, after = ([tuple(row) for row in one.execute("SELECT * FROM counts")] for one in (store, copy))
    assert before and before == after


def test_a_migration_runs_once_and_keeps_what_was_there(monkeypatch, tmp_path):
    with Store(tmp_path, create=True) as store:
        store.put("seed", 7)
    later = (*store_module.MIGRATIONS, "ALTER TABLE findings ADD COLUMN owner TEXT")
    monkeypatch.setattr(store_module, "MIGRATIONS", later)
    monkeypatch.setattr(store_module, "FORMAT", len(later))
    for _ in range(2):
        with Store(tmp_path) as store:
            assert (store.get("seed"), store.execute("SELECT owner FROM findings")) == (7, [])


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda data: b"not a database" * 100, "damaged"),
        (lambda data: data[:4096] + b"\xff" * (len(data) - 4096), "damaged"),
        (lambda data: data[:60] + (99).to_bytes(4) + data[64:], "has format 99"),
        (lambda data: data[:68] + bytes(4) + data[72:], "not a qfuzz campaign"),
    ],
)
def test_a_damaged_or_newer_store_is_named_and_left_alone(spoil, words, tmp_path):
    Store(tmp_path, create=True).close()
    path = tmp_path / FILE_NAME
    path.write_bytes(spoiled := spoil(path.read_bytes()))
    with pytest.raises(StoreError, match=words):
        Store(tmp_path, create=True, exclusive=True)
    assert path.read_bytes() == spoiled


def test_a_busy_folder_refuses_a_second_run_and_can_be_read(tmp_path):
    with Store(tmp_path, create=True, exclusive=True) as store:
        store.put("seed", 7)
        with pytest.raises(StoreError, match="another run"):
            Store(tmp_path, create=True, exclusive=True)
        assert totals(tmp_path)["seed"] == 7
    Store(tmp_path, exclusive=True).close()


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write anywhere")
def test_a_read_only_folder_stops_a_run(tmp_path):
    tmp_path.chmod(0o500)
    with pytest.raises(StoreError, match="cannot write"):
        Store(tmp_path, create=True, exclusive=True)


def test_a_disk_that_fills_up_stops_the_run_and_leaves_the_store_whole(tmp_path):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (90_000, 90_000))

    arguments = ["run", "--target", "qiskit", "--generator", "grammar", "--jobs", "1", "--out", tmp_path]
    qfuzz(*arguments, "--pass", "RemoveBarriers", "--programs", 20)
    result = subprocess.run([*COMMAND, *arguments], preexec_fn=small_disk, capture_output=True, text=True, timeout=300)
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1)
    assert "what was saved before is whole" in result.stderr
    Store(tmp_path, exclusive=True).close()
    assert totals(tmp_path)["programs"] >= 20


def test_after_an_upgrade_findings_are_replayed_and_marked_fixed(monkeypatch, tmp_path):
    planted_campaign(monkeypatch, tmp_path, "DropsT", "Raises", programs=60)
    monkeypatch.setitem(planted.FAULTS, "DropsT", planted.FAULTS["Identity"])
    monkeypatch.setattr(type(planted_target()), "version", "99.0")
    summary = planted_campaign(monkeypatch, tmp_path, "DropsT", "Raises", programs=5)
    found = {record.finding.component: (record.status, record.fixed_in) for record in summary.records}
    assert found == {"DropsT": ("fixed", "99.0"), "Raises": ("new", None)}
    assert len(summary.now_fixed) == 1


def test_merging_adds_each_run_once_by_whatever_way_it_comes(monkeypatch, tmp_path):
    a, b, both = (tmp_path / name for name in ("a", "b", "both"))

    def numbers(folder):
        found = totals(folder)
        return found["programs"], found["checks"], {finding["id"]: finding["hits"] for finding in found["findings"]}

    planted_campaign(monkeypatch, a, "DropsT", programs=60, seed=1)
    planted_campaign(monkeypatch, b, "DropsT", "Raises", programs=60, seed=2)
    (_, checks_a, hits_a), (_, checks_b, hits_b) = numbers(a), numbers(b)
    merge_campaigns([a, b], both)
    expected = 120, checks_a + checks_b, {name: hits + hits_a.get(name, 0) for name, hits in hits_b.items()}
    assert numbers(both) == expected
    once = totals(both)
    merge_campaigns([b, a, both], both)
    assert totals(both) == once
    planted_campaign(monkeypatch, a, "Identity", programs=10, seed=1)
    merge_campaigns([both], a)
    merge_campaigns([a], both)
    assert numbers(a) == numbers(both)
    assert numbers(both)[0] == 130


def test_the_corpus_is_pruned_but_keeps_the_users_programs(tmp_path):
    with Store(tmp_path, create=True) as store, store.transaction():
        seeds = Seeds(store)
        for number in range(30):
            seeds.add(Program.of(1, [Gate("rz", (0,), (number / 7,))]), "user file.qasm" if number < 3 else "finding x")
        assert (seeds.prune(10), len(Seeds(store))) == (17, 13)
