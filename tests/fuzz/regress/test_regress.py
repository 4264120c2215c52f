import random
from dataclasses import replace

import pytest

from qfuzz.campaign.coordinator import Campaign
from qfuzz.campaign.options import RunOptions
from qfuzz.oracles.examine import Examiner
from qfuzz.program.errors import UsageError
from qfuzz.program.form import Barrier, Program
from qfuzz.regress.campaign import Regress
from qfuzz.regress.measures import Gauge, size_of_output
from qfuzz.regress.outcome import Metric
from qfuzz.regress.significance import count_pair, find_regressions, sign_test
from qfuzz.reports.junit import as_junit
from qfuzz.reports.markdown import as_markdown
from qfuzz.reports.page.render import as_html
from qfuzz.reports.results import Results
from qfuzz.store.database import Store
from qfuzz.store.policy import Policy
from qfuzz.store.tally import Counts
from qfuzz.targets.compiler import Recipe
from qfuzz.targets.contract import EXACT
from qfuzz.targets.settings import Settings
from qfuzz.worker import session
from support.planted import gates
from support.versions import NEW, OLD, PicklingPool, version


@pytest.fixture
def compare(monkeypatch, tmp_path):
    monkeypatch.setattr(session, "open_target", lambda request, *_: version(request.text))
    monkeypatch.setattr(Campaign, "_open_pool", lambda self: PicklingPool())

    def compare(*passes, old=OLD, new=NEW, programs=100):
        options = RunOptions(tmp_path, (old, new), passes, ("grammar",), None, programs, 1, baseline="none")
        Regress(replace(options, deterministic=True)).run()
        with Store(tmp_path) as store:
            results = Results.load(store)
        assert results.summary.errors == []
        return results

    return compare


def sorted_bugs(results):
    return sorted(
        (row["component"], row["change"]) for row in results.as_json()["findings"] if row["kind"] != "quality"
    )


def test_bugs_are_sorted_and_only_an_introduced_one_fails_the_job(compare):
    results = compare("Breaks", "Mends", "Stays")
    assert sorted_bugs(results) == [("Breaks", "introduced"), ("Mends", "fixed"), ("Stays", "unchanged")]
    assert [record.finding.component for record in results.records if results.fails(record)] == ["Breaks"]
    assert all(record.finding.script for record in results.records)
    assert results.as_json()["fixed"][0]["status"] == "fixed"
    assert (results.exit_status, results.as_json()["programs"]) == (1, 100)
    with pytest.raises(UsageError, match="holds earlier results"):
        compare("Breaks")


@pytest.mark.parametrize("name", ["GainsABug", "Widens"])
def test_an_old_bug_does_not_hide_a_new_one_in_its_pass(compare, name):
    assert sorted_bugs(compare(name, programs=120)) == [(name, "introduced"), (name, "unchanged")]


def test_a_version_against_itself_has_no_changes(compare):
    results = compare("Breaks", "Grows", "Slows", old=NEW, programs=60)
    assert (sorted_bugs(results), results.regressions, results.exit_status) == ([("Breaks", "unchanged")], [], 0)
    assert results.comparison.tests == 9


def test_worse_output_and_time_are_reported_with_a_reduced_case(compare):
    results = compare("Grows", "Shrinks", "Slows", programs=60)
    found = {(one.subject, one.metric): one for one in results.regressions}
    assert found.keys() == {("Grows", Metric.TWO_QUBIT_GATES), ("Grows", Metric.DEPTH), ("Slows", Metric.TIME)}
    records = {record.finding.id: record for record in results.records}
    for regression in found.values():
        record = records[regression.finding]
        assert (record.status, record.finding.case.program.body, record.finding.independent) == ("new", (), True)
    script = records[found["Grows", Metric.TWO_QUBIT_GATES].finding].finding.script
    assert version(OLD).run_script(script.replace("compiled.cx(0, 1)", "pass"), 30).status == 0
    strict = replace(results, summary=replace(results.summary, policy=Policy.parse([], ["quality"])))
    assert (results.exit_status, strict.exit_status) == (0, 1)
    assert all("two-qubit gates" in view(results) for view in (as_html, as_junit, as_markdown))


def test_two_compilers_are_refused(compare):
    with pytest.raises(UsageError, match="two versions of one compiler"):
        compare(old="cirq")


def regressions(pairs, metric=Metric.DEPTH, passes=1):
    counts = Counts()
    for number in range(passes):
        for old, new in pairs if number == 0 else [(5, 5)]:
            count_pair(counts, f"pass {number}", metric, old, new)
    return find_regressions(counts)[0]


def test_the_sign_test_is_exact():
    assert [sign_test(0, 4), sign_test(10, 0), sign_test(2, 1)] == pytest.approx([1, 2**-10, 0.5])


def test_a_regression_must_be_sure_after_correction_and_large_enough():
    assert regressions([(10, 12)] * 12)
    assert not regressions([(10, 12)] * 12, passes=100)
    assert not regressions([(1000, 1001)] * 500)
    assert not regressions([(10, 11)] * 100 + [(200, 10)])
    assert not regressions([(0.01, 0.01)] * 100 + [(0.01, 50)], Metric.TIME)
    assert not regressions([(1e-5, 5e-5)] * 100, Metric.TIME)
    assert regressions([(0.01, 0.015)] * 100, Metric.TIME)


def test_noise_alone_is_no_regression():
    rng = random.Random(0)
    for _ in range(20):
        counts = Counts()
        for number in range(100):
            for _ in range(40):
                count_pair(counts, str(number), Metric.TIME, *(rng.lognormvariate(-5, 1) for _ in range(2)))
        assert find_regressions(counts) == ([], 100)


def test_work_shorter_than_a_clock_tick_is_seen():
    examination = Examiner(version(NEW)).open(Program.of(1, gates("h 0")))
    recipe = Recipe("compiled = circuit\nsum(range(50_000))", EXACT)
    measures = map(Gauge(examination), examination.run([(Settings(), recipe)] * 20))
    assert min(one[Metric.TIME] for one in measures) > 5e-5  # no machine adds faster than a number a nanosecond


def test_sizes():
    program = Program.of(3, [*gates("h 0", "h 1", "cx 0 1"), Barrier((0, 1, 2)), *gates("cz 1 2", "x 0")])
    assert size_of_output(program) == {Metric.TWO_QUBIT_GATES: 2, Metric.DEPTH: 3}
    assert size_of_output(Program.of(3, gates("ccx 0 1 2"))) == {}
