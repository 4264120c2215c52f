"""Results as JUnit XML: a test for each finding, and one for each pass that was checked and has no failing finding."""

from __future__ import annotations

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from qfuzz.crashes.text import one_line, printable
from qfuzz.reports.finding_view import describe_record
from qfuzz.reports.results import Results
from qfuzz.reports.tables import by_name
from qfuzz.reports.workload_view import add_junit_suite
from qfuzz.store.records import Record
from qfuzz.store.tally import VERDICTS


def as_junit(results: Results) -> str:
    summary, root = results.summary, Element("testsuites", name="qfuzz")
    findings = SubElement(root, "testsuite", name="findings")
    SubElement(SubElement(findings, "properties"), "property", name="seed", value=str(summary.seed))
    for number, gap in enumerate(summary.gaps, start=1):
        tag = "skipped" if summary.policy.excuses("inconclusive") else "error"
        SubElement(_case(findings, "qfuzz", f"the work was done [{number}]"), tag, message=one_line(gap, 600))
    for record in results.records:
        _add_finding(findings, record, results)
    for regression in results.regressions:
        if regression.finding is None:
            case = _case(findings, "qfuzz.quality", f"{regression.metric} of {regression.subject}")
            tag = "failure" if regression in results.failing_without_case else "skipped"
            SubElement(case, tag, message=regression.describe())
    add_junit_suite(root, results.workloads)
    blamed = {
        (one.finding.compiler, one.finding.component) for one in results.records if not one.is_excused(summary.policy)
    }
    for version in summary.tally.versions:
        suite = SubElement(root, "testsuite", name=one_line(" ".join(version)))
        for subject, row in by_name(summary.tally.of[version].subject).items():
            if row.checks and (version.compiler, subject) not in blamed:
                case = _case(suite, f"qfuzz.{version.compiler}", subject, row.seconds)
                verdicts = ", ".join(f"{row[verdict]:.0f} {verdict}" for verdict in VERDICTS)
                if not row["pass"]:
                    SubElement(case, "skipped", message=f"no check passed: {verdicts}")
                SubElement(case, "system-out").text = verdicts
    for group in (root, *root):
        for attribute, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error"), ("skipped",) * 2):
            group.set(attribute, str(sum(1 for _ in group.iter(tag))))
    for element in root.iter():
        element.text = element.text and results.fit_to_publish(element.text)
        element.attrib = {name: results.fit_to_publish(value) for name, value in element.items()}
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


def _case(suite: Element, group: str, name: str, seconds: float = 0.0) -> Element:
    return SubElement(suite, "testcase", classname=one_line(group), name=one_line(name), time=f"{seconds:.3f}")


def _add_finding(suite: Element, record: Record, results: Results) -> None:
    finding = record.finding
    case = _case(suite, f"qfuzz.{finding.compiler}", f"{finding.kind} in {finding.component} [{finding.id}]")
    if results.fails(record):
        failure = SubElement(case, "failure", type=str(finding.kind), message=one_line(finding.judgement.message))
        failure.text = printable(f"{describe_record(record, results.summary.folder)}\n\n{finding.script}")
    elif record.status != "fixed":
        labels = ", ".join(dict.fromkeys([results.label(record), record.status]))
        SubElement(
            case, "skipped", message=one_line(f"{labels} {finding.kind}: {finding.judgement.message} {record.link}")
        )
