"""A failure is known only on evidence: the build that it was accepted on, or a reference that fails alike."""

import itertools
import re
from dataclasses import replace
from pathlib import Path

import pytest

from qfuzz.campaign.coordinator import Campaign
from qfuzz.campaign.options import RunOptions
from qfuzz.crashes.baseline import Baseline, write_baseline
from qfuzz.crashes.triage import other_build
from qfuzz.oracles.pair import Comparison
from qfuzz.program.errors import UsageError
from qfuzz.regress.baselining import update_baseline
from qfuzz.regress.campaign import Regress
from qfuzz.reports.results import Results
from qfuzz.store.database import Store
from qfuzz.targets.builds import Build
from qfuzz.targets.client import TargetError
from qfuzz.worker import jobs, session
from support.versions import NEW, OLD, PicklingPool, version


@pytest.fixture
def run(monkeypatch, tmp_path):
    """The old build is the published release, and the new one a working tree with its version string."""
    folders = itertools.count()
    monkeypatch.setattr(session, "open_target", lambda request, *_: version(NEW if request.text == NEW else OLD))
    monkeypatch.setattr(Campaign, "_open_pool", lambda self: PicklingPool())

    def build_of(target):
        is_old = target is version(OLD)
        return Build("qiskit", target.version, "old" if is_old else "new", published=is_old)

    monkeypatch.setattr(jobs, "build_of", build_of)

    def run(name, *targets, kind=Campaign, **options):
        options = {"baseline": "none", "programs": 60, "seed": 1, "deterministic": True, **options}
        summary = kind(RunOptions(tmp_path / str(next(folders)), targets, (name,), ("grammar",), **options)).run()
        assert summary.errors == []
        return summary

    return run


@pytest.fixture
def accept(tmp_path):
    def accept(summary):
        baseline = Baseline()
        with Store(summary.folder) as store:
            update_baseline(baseline, store)
        write_baseline(tmp_path / "known.toml", baseline.entries.values())
        return str(tmp_path / "known.toml")

    return accept


def statuses(summary):
    return sorted({(record.status, record.change) for record in summary.records})


@pytest.mark.parametrize("name", ["Stays", "StaysInOtherWords", "StaysFlaky"])
def test_what_the_reference_has_too_is_known(run, name):
    summary = run(name, NEW, references=(OLD,))
    assert (statuses(summary), summary.exit_status) == ([("known", "unchanged")], 0)


def test_outputs_that_agree_only_on_a_sample_are_not_the_same(run, monkeypatch):
    monkeypatch.setattr(other_build, "compare", lambda *_, **__: Comparison(0.0, proved=False))
    summary = run("GoesWrongOtherwise", NEW, references=(OLD,))
    assert (("new", "unsorted") in statuses(summary), summary.exit_status) == (True, 1)


def test_another_wrong_output_on_the_same_cases_is_new(run):
    summary = run("GoesWrongOtherwise", NEW, references=(OLD,))
    assert (("new", "introduced") in statuses(summary), summary.exit_status) == (True, 1)


@pytest.mark.parametrize("name", ["GoesWrongOtherwise", "Widens"])
def test_a_listed_id_does_not_cover_a_new_fault_on_another_build(run, accept, name):
    old = run(name, OLD, programs=120)
    baseline = accept(old)
    assert run(name, OLD, baseline=baseline).exit_status == 0
    new = run(name, NEW, baseline=baseline)
    assert new.exit_status == 1
    assert not {one.finding.id for one in new.failing} & {one.finding.id for one in old.records}


def test_without_its_reference_a_listed_wrong_result_needs_a_trigger(run, accept, monkeypatch):
    baseline = accept(run("Stays", OLD))
    assert run("Stays", NEW, baseline=baseline).exit_status == 0

    def offline(request, *_):
        if request.text != NEW:
            raise TargetError("no index")
        return version(NEW)

    monkeypatch.setattr(session, "open_target", offline)
    assert run("Stays", NEW, baseline=baseline).exit_status == 0
    Path(baseline).write_text(re.sub(r"(?ms)^trigger = \[.*?\]\n", "", Path(baseline).read_text()))
    summary = run("Stays", NEW, baseline=baseline)
    assert summary.exit_status == 3
    assert "--reference qiskit@" in summary.gaps[0]
    assert run("Stays", NEW, baseline=baseline, references=("none",)).exit_status == 0
    with pytest.raises(UsageError, match="no index"):
        run("Stays", NEW, references=(OLD,))


def test_a_comparison_says_when_what_was_introduced_is_accepted(run, accept):
    summary = run("Breaks", OLD, NEW, kind=Regress, baseline=accept(run("Breaks", NEW)))
    with Store(summary.folder) as store:
        results = Results.load(store)
    assert (results.exit_status, results.headline) == (0, "1 finding introduced, and accepted")


def test_the_shipped_baseline_excuses_no_regression(run, accept, monkeypatch, tmp_path):
    accept(run("Breaks", NEW))
    monkeypatch.setattr("qfuzz.crashes.baseline.KNOWN", tmp_path / "known.toml")
    assert run("Breaks", NEW, baseline=None).exit_status == 0
    assert run("Breaks", OLD, NEW, kind=Regress, baseline=None).exit_status == 1


def test_a_reference_of_another_compiler_is_refused(tmp_path):
    with pytest.raises(UsageError, match="does not test"):
        Campaign(replace(RunOptions(tmp_path, ("qiskit",)), references=("cirq",)))
