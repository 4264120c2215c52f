import json
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from qfuzz.cli.report import report
from qfuzz.program.errors import UsageError
from qfuzz.reports.junit import as_junit
from qfuzz.reports.markdown import as_markdown
from qfuzz.store.tally import Tally


def test_junit_fails_for_new_findings_only(results):
    root = ElementTree.fromstring(as_junit(results).encode())
    cases = {case.get("name").partition(" [")[0]: case for case in root.iter("testcase")}
    assert [child.tag for child in cases["miscompile in DropsT"]] == ["skipped"]
    assert [child.tag for child in cases["Identity"]] == ["system-out"]
    (failure,) = cases["crash in RaisesNastily"]
    assert "<b>x</b>" in failure.get("message")
    assert "sys.exit(1)" in failure.text
    assert [root.get(name) for name in ("tests", "failures", "errors")] == [str(len(cases)), "1", "0"]


def test_a_run_that_checked_nothing_is_an_error(results):
    idle = replace(results, summary=replace(results.summary, this_run=Tally(), records=[]))
    assert ElementTree.fromstring(as_junit(idle).encode()).get("errors") == "1"
    assert as_markdown(idle).startswith("## qfuzz: inconclusive")


def test_markdown_shows_markup_as_text(results):
    page = MarkdownIt("commonmark").enable("table").render(as_markdown(results).encode().decode())
    assert "<h2>qfuzz: 1 new finding</h2>" in page
    assert "<h3>Known</h3>" in page
    assert "&lt;b&gt;x&lt;/b&gt;" in page
    assert not any(tag in page for tag in ("<b>", "<script", "<a ", "<img"))


def test_a_summary_of_many_findings_stays_within_what_github_shows(results):
    many = replace(results, summary=replace(results.summary, records=results.summary.records * 3000))
    assert "and 2,950 more" in as_markdown(many)
    assert len(as_markdown(many).encode()) < 2**20


def test_the_command_writes_each_format(campaign, tmp_path, capsys):
    report("json", out=campaign)
    assert len(json.loads(capsys.readouterr().out)["findings"]) == 2
    report("junit", tmp_path / "deep/junit.xml", out=campaign)
    assert ElementTree.parse(tmp_path / "deep/junit.xml").getroot().get("failures") == "2"
    report(out=campaign)
    assert "<title>qfuzz: 2 new findings</title>" in (campaign / "report.html").read_text()
    with pytest.raises(UsageError, match="the campaign itself"):
        report(to=campaign / "campaign.db", out=campaign)
