"""`qfuzz reach` on real campaigns."""

import linecache

import pytest

from qfuzz.reach.measure import measure, unmet_names
from qfuzz.store.database import Store
from qfuzz.store.merge import merge_campaigns
from qfuzz.store.reached import load_reached
from qfuzz.targets.target import Target
from support.command import qfuzz

BARRIERS = "qiskit.transpiler.passes.utils.remove_barriers"
CANCELLATION = "qiskit.transpiler.passes.optimization.inverse_cancellation"


def run(folder, subject):
    options = ["--pass", subject, "--generator", "grammar", "--programs", 30, "--seed", 1, "--jobs", 1]
    qfuzz("run", "--target", "qiskit", *options, "--out", folder)


def modules(folder):
    with Store(folder) as store:
        (probes,) = load_reached(store).values()
    return {probe.partition(":")[0] for probe in probes}


@pytest.fixture(scope="module")
def campaign(tmp_path_factory):
    run(folder := tmp_path_factory.mktemp("campaign"), "RemoveBarriers")
    return folder


def test_a_campaign_meets_its_pass_and_no_other(campaign):
    with Store(campaign) as store, Target("qiskit") as target:
        (probes,) = load_reached(store).values()
        reach, unmet = measure(target, probes), unmet_names(store, target)
    met, other = reach.whole.within(BARRIERS), reach.whole.within(CANCELLATION)
    assert met.gap == 0 < met.shares["statements"].met
    assert other.shares["statements"].met == other.shares["classes"].met == 0 < other.gap
    assert f"{BARRIERS}.RemoveBarriers.run" not in unmet
    assert "InverseCancellation" in unmet[f"{CANCELLATION}.InverseCancellation.run"]
    assert not any(name.endswith("library.basis_change.qft.QFT") for name in unmet)  # it is deprecated
    gaps = [part.gap for part in reach.measured.split()]
    assert gaps == sorted(gaps, reverse=True) and sum(gaps) == sum(area.gap for area in reach.areas)
    for function in reach.whole.within("qiskit.transpiler").functions:
        assert not any(linecache.getline(function.file, n).lstrip().startswith("raise ") for n in function.unrun_lines)


def test_the_command_lists_a_modules_gaps(campaign):
    shown = qfuzz("reach", CANCELLATION, "--source", "--out", campaign).stdout
    assert "InverseCancellation.run (public): never called" in shown and "return dag" in shown


def test_reach_survives_a_merge_and_a_further_run(campaign, tmp_path):
    merge_campaigns([campaign], tmp_path)
    assert BARRIERS in modules(tmp_path) and CANCELLATION not in modules(tmp_path)
    run(tmp_path, "InverseCancellation")
    assert {BARRIERS, CANCELLATION} <= modules(tmp_path)


def test_a_campaign_without_a_record_says_so(tmp_path):
    Store(tmp_path, create=True).close()
    result = qfuzz("reach", "--out", tmp_path)
    assert result.returncode == 2 and "has recorded no reach" in result.stderr
