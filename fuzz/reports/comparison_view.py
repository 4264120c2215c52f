"""A comparison of two versions in the terminal."""

from __future__ import annotations

from rich.console import Console

from qfuzz.crashes.finding import Change
from qfuzz.crashes.text import one_line, plural, printable
from qfuzz.reports.results import Results
from qfuzz.reports.terminal import print_conclusion, print_findings, verdict_table
from qfuzz.reports.workload_view import as_lines

_MEANINGS = {
    Change.INTRODUCED: "the new version fails, and the old one does something else",
    Change.FIXED: "only the old version fails",
    Change.UNCHANGED: "both fail in the same way",
    Change.UNSORTED: "the old version cannot run the case",
}


def print_comparison(console: Console, results: Results, known: bool = False) -> None:
    comparison, summary = results.comparison, results.summary
    assert comparison is not None

    def say(text: str = "", style: str = "") -> None:
        console.print(one_line(text, 600), style=style, soft_wrap=True)

    say()
    say(f"{comparison.old} → {comparison.new}", "bold")
    console.print(verdict_table(summary.tally))
    say(f"{plural(summary.tally.programs, 'program')} with seed {summary.seed}")
    for line in as_lines(comparison.workloads):
        console.print(printable(line), soft_wrap=True)
    if comparison.one_sided:
        say(f"Not compared, as only one version has them: {', '.join(comparison.one_sided)}")
    for change, meaning in _MEANINGS.items():
        records = [
            one for one in results.records if results.label(one) is change and not one.finding.needs_two_versions
        ]
        if records or change is not Change.UNSORTED:
            say()
            say(f"{change.capitalize()} ({meaning}): {len(records) or 'none'}", "bold")
        # What a version introduced or fixed is news, even where the baseline knows it.
        print_findings(console, results, records, known or change in (Change.INTRODUCED, Change.FIXED))
    say()
    say(
        f"Quality regressions in {plural(comparison.tests, 'comparison')}: {len(results.regressions) or 'none'}", "bold"
    )
    for regression in results.regressions:
        say(f"{regression.finding or '(no case)'} {regression.subject}: {regression.describe()}")
    print_conclusion(console, results)
