"""Exit status 0 claims that the work was done, and that every failure met is accepted."""

from dataclasses import replace
from xml.etree import ElementTree

import pytest

from qfuzz.campaign.coordinator import Campaign
from qfuzz.campaign.events import Progress
from qfuzz.campaign.options import RunOptions
from qfuzz.crashes.baseline import Entry, write_baseline
from qfuzz.files.feed import FileFeed
from qfuzz.files.loading import load
from qfuzz.program.errors import UsageError
from qfuzz.reports.junit import as_junit
from qfuzz.reports.markdown import as_markdown
from qfuzz.reports.page.render import as_html
from qfuzz.reports.results import Results
from qfuzz.store.database import Store
from qfuzz.store.policy import Policy
from qfuzz.store.tally import NO_TARGET
from qfuzz.worker import sorting
from qfuzz.worker.main import run_job
from support.planted import FAULTS, InlinePool, planted_campaign


@pytest.fixture
def campaign(monkeypatch, tmp_path):
    def campaign(name, source=None, folder="out", **options):
        if source is not None:
            monkeypatch.setitem(FAULTS, name, source)
        return planted_campaign(monkeypatch, tmp_path / folder, name, **{"programs": 40, **options})

    return campaign


def assert_every_view_says(folder, status, headline):
    with Store(folder) as store:
        results = Results.load(store)
    junit = ElementTree.fromstring(as_junit(results))
    assert (results.exit_status, results.as_json()["exit_status"]) == (status, status)
    assert headline in results.headline
    assert (junit.get("failures") != "0", junit.get("errors") != "0") == (status == 1, status == 3)
    assert results.headline.lower() in as_markdown(results).splitlines()[0]
    assert f'<h1 class="{"fail" if status == 1 else "doubt"}">' in as_html(results)


@pytest.mark.parametrize(
    ("source", "label"),
    [
        (FAULTS["Flaky"], "flaky"),
        ("compiled = compiled.copy()\ncompiled.rx(1e-4, 0)", "precision"),
        ("raise qiskit.transpiler.TranspilerError('lost track of a wire')", "unexpected-refusal"),
    ],
)
def test_a_failure_that_nothing_accepts_fails_the_job(campaign, source, label):
    summary = campaign("Identity", source)
    assert all(label in (record.status, record.finding.kind) for record in summary.failing)
    assert_every_view_says(summary.folder, 1, "new finding")
    assert campaign("Identity", source, programs=1, allow=(label,)).exit_status == 0
    assert_every_view_says(summary.folder, 0, "allowed")


def test_a_failure_whose_triage_breaks_down_still_fails_the_job(campaign, monkeypatch):
    monkeypatch.setattr(sorting, "triage", lambda *_, **__: 1 / 0)
    summary = campaign("DropsT")
    assert ([record.status for record in summary.records], summary.exit_status) == (["untriaged"], 1)


def test_a_listed_bug_is_known_before_its_triage(campaign, monkeypatch, tmp_path):
    (record,) = campaign("DropsT").records
    write_baseline(tmp_path / "known.toml", [Entry(record.finding)])
    monkeypatch.setattr("qfuzz.crashes.baseline.KNOWN", tmp_path / "known.toml")
    monkeypatch.setattr(sorting, "triage", lambda *_, **__: 1 / 0)
    summary = campaign("DropsT", folder="second", baseline=None)
    assert [(one.finding.id, one.status, one.is_triaged) for one in summary.records] == [
        (record.finding.id, "known", False)
    ]
    assert summary.exit_status == 0


@pytest.mark.parametrize("fault", ["Loops", "Sleeps"])
def test_a_short_run_settles_a_hang(campaign, fault, monkeypatch):
    def without_start_up(*arguments):
        """The worker is this process, whose start-up would include every earlier test."""
        result = run_job(*arguments)
        result.tally.of[NO_TARGET].cpu["start"] = 0
        return result

    monkeypatch.setattr("support.planted.run_job", without_start_up)
    summary = campaign(fault, programs=20, cpu_seconds=20, deterministic=False)
    assert [(str(record.finding.kind), record.status) for record in summary.failing] == [("hang", "new")]


def test_a_hang_that_is_not_settled_is_inconclusive(campaign, monkeypatch):
    monkeypatch.setattr(sorting, "triage", lambda *_, **__: 1 / 0)
    summary = campaign("Loops", programs=10, timeout=1)
    assert any("suspected hang in Loops" in gap for gap in summary.gaps)
    assert_every_view_says(summary.folder, 3, "Inconclusive")


def test_a_run_that_is_stopped_is_inconclusive_only_if_it_had_a_budget(campaign, monkeypatch, tmp_path):
    campaign("Identity", programs=1)

    def status_when_stopped(name, seconds):
        def stop_once_busy(event):
            if isinstance(event, Progress) and event.tally.verdicts()["pass"]:
                running.stop()

        running = Campaign(RunOptions(tmp_path / name, ("qiskit",), ("Identity",), seconds=seconds), stop_once_busy)
        return running.run().exit_status

    assert (status_when_stopped("timed", 3600), status_when_stopped("endless", None)) == (3, 0)


def test_a_cluster_that_loses_its_last_worker_is_inconclusive(campaign, monkeypatch):
    def lose_them(event):
        if isinstance(event, Progress):
            monkeypatch.setattr(InlinePool, "size", 0)

    assert campaign("Identity", listener=lose_them).gaps == ["the cluster had no worker left"]


def test_a_pass_asked_for_by_name_must_mostly_get_a_verdict(campaign):
    summary = campaign("Identity", "compiled = compiled.copy()\ncompiled.append(Gate('opaque', 1, []), [0])")
    assert (summary.exit_status, "got a verdict in only" in summary.gaps[0]) == (3, True)
    assert replace(summary, policy=Policy.parse(["inconclusive"], [])).exit_status == 0


def test_files_that_were_not_reached_are_named(campaign, tmp_path):
    campaign("Identity", programs=1)
    folder = tmp_path / "programs"
    folder.mkdir()
    for number in range(300):
        (folder / f"{number}.qasm").write_text(f'OPENQASM 2.0; include "qelib1.inc"; qreg q[1]; rz({number}) q[0];')

    def check(name, paths, cpu_seconds):
        options = RunOptions(tmp_path / name, ("qiskit",), ("Identity",), cpu_seconds=cpu_seconds)

        def spend_the_budget(event):
            if isinstance(event, Progress) and sum(row.finished for row in event.tally.combined().file.values()) > 20:
                running._budget.cpu_spent = cpu_seconds

        running = Campaign(options, spend_the_budget, [FileFeed(load(paths), paths)], generate=False)
        return running.run()

    assert check("few", [folder / "1.qasm", folder / "2.qasm"], 1e6).exit_status == 0
    summary = check("many", [folder], 1e6)
    assert (summary.exit_status, "of 300 programs did not meet every pass" in summary.gaps[0]) == (3, True)


def test_an_unknown_word_after_allow_is_refused():
    with pytest.raises(UsageError, match="did you mean 'flaky'"):
        Policy.parse(["precision,flakey"], [])
