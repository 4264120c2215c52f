import functools
from dataclasses import replace

import pytest

from qfuzz.crashes.baseline import Baseline, Entry, choose_baseline, read_baseline, write_baseline
from qfuzz.program.errors import UsageError
from qfuzz.program.form import Program
from support.planted import NASTY, case_of, gates, triaged


@functools.cache
def finding():
    return triaged(case_of(Program.of(1, gates("s 0")), "RaisesNastily"))


@pytest.fixture
def path(tmp_path):
    write_baseline(tmp_path / "known.toml", [Entry(finding(), ">=2.5.0", "https://example.org/1", NASTY)])
    return tmp_path / "known.toml"


def test_an_entry_survives_the_file_and_is_written_the_same_again(path):
    (entry,) = read_baseline(path).entries.values()
    assert (entry.versions, entry.link, entry.note) == (">=2.5.0", "https://example.org/1", NASTY)
    assert (entry.finding.id, entry.finding.case) == (finding().id, finding().case)
    assert entry.finding.judgement.same_failure(finding().judgement)
    text = path.read_text()
    write_baseline(path, [entry])
    assert path.read_text() == text


def test_the_order_of_entries_does_not_depend_on_the_order_of_finding(tmp_path):
    entries = [Entry(replace(finding(), id=name)) for name in "bca"]
    write_baseline(tmp_path / "known.toml", entries)
    assert list(read_baseline(tmp_path / "known.toml").entries) == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("version", "covered"),
    [
        ("2.4.9", False),
        ("2.5.0.dev0+abc123", True),
        ("2.5.0rc1", True),
        ("2.5.0", True),
        ("2.5.3+own1234567", True),
        ("2.6.0.dev0", False),
        ("2.6.0", False),
    ],
)
def test_a_development_version_counts_as_its_release(version, covered):
    assert Entry(finding(), ">=2.5.0,<2.6.0").covers(version) is covered
    assert Entry(finding()).covers(version)


@pytest.mark.parametrize(
    ("versions", "closed"), [("", "<2.6.0"), (">=2.5", ">=2.5,<2.6.0"), (">=2.4, !=2.5.1, <3", ">=2.4,!=2.5.1,<2.6.0")]
)
def test_closing_keeps_the_rest_of_the_range(versions, closed):
    assert Entry(finding(), versions).closed_at("2.6.0.dev3").versions == closed


def test_a_file_saved_on_windows_reads_the_same_or_names_its_encoding(path):
    before, text = read_baseline(path), path.read_text()
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert read_baseline(path) == before
    path.write_text(text, encoding="utf-16")
    with pytest.raises(UsageError, match="save the file as UTF-8"):
        read_baseline(path)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("versions =", "version =", "entry 1 .* unknown key 'version'; did you mean 'versions'"),
        ('">=2.5.0"', '"2.5.0"', "is no range"),
        ('">=2.5.0"', "2.5", "versions must be text in quotes"),
        ("[[finding]]", "[finding]", "double brackets"),
        ("[[finding]]", "[[findings]]", "unknown key 'findings'"),
        ("format = 2", "format = 3", "upgrade qfuzz"),
        ("format = 2", 'format = "1"', "starts with `format = 2`"),
        ("format = 2", "", "not a baseline"),
        ("format = 2", "format = 2\n<<<<<<< HEAD", "cannot read the baseline .* line 2"),
        ("\ncase =", "\n# case =", "it lacks 'case'"),
        ('kind = "crash"', 'kind = "crush"', "'crush' is not a valid"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(path, old, new, complaint):
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(UsageError, match=complaint):
        read_baseline(path)


def test_a_repeated_entry_is_refused(path):
    path.write_text(path.read_text() + path.read_text().removeprefix("format = 2"))
    with pytest.raises(UsageError, match="entry 2 repeats the id"):
        read_baseline(path)


def test_a_missing_file_is_not_taken_for_an_empty_one(tmp_path):
    assert choose_baseline("none").entries == {}
    with pytest.raises(UsageError, match="no baseline at"):
        choose_baseline(str(tmp_path / "absent.toml"))


def test_the_bugs_beside_a_finding_are_those_with_a_form_in_its_component():
    def entry(name, versions="", duplicate_of="", **changes):
        return name, Entry(replace(finding(), id=name, **changes), versions, duplicate_of=duplicate_of)

    entries = [
        entry("unlike", shape="another"),
        entry("elsewhere", component="Other"),
        entry("shared", component="Other"),
        entry("form", duplicate_of="shared"),
        entry("second form", duplicate_of="shared"),
        entry("fixed", "<0.1"),
        entry("foreign", compiler="cirq"),
    ]
    assert [bug.finding.id for bug in Baseline(dict(entries)).bugs_beside(finding())] == ["shared", "unlike"]
