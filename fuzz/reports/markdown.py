"""Results as a Markdown job summary. Every word from a compiler or a user stands inside code, and outside tables."""

from __future__ import annotations

import re
from collections import defaultdict

from qfuzz.crashes.description import rank_of, title_of
from qfuzz.crashes.text import code_block, code_span, plural
from qfuzz.reports.results import Results
from qfuzz.reports.tables import YIELD_HEADINGS
from qfuzz.reports.terminal import out_flag
from qfuzz.reports.workload_view import markdown_blocks
from qfuzz.store.records import Record
from qfuzz.store.tally import VERDICTS

# Together these keep a summary well under the megabyte that GitHub shows.
MOST_LISTED = 50
MOST_SCRIPTS = 10
LONGEST_SCRIPT = 20_000


def is_web_link(text: str) -> bool:
    return re.fullmatch(r"https?://[\w\-.~:/?#@!$&'()*+,;=%]{1,500}", text, re.ASCII) is not None


def as_markdown(results: Results) -> str:
    summary, comparison = results.summary, results.comparison
    programs, seconds = summary.tally.programs, summary.tally.cpu_seconds
    blocks = [f"## qfuzz: {results.headline.lower()}"]
    blocks += [f"From {code_span(comparison.old)} to {code_span(comparison.new)}."] if comparison else []
    blocks += [
        f"{plural(programs, 'program')} with seed {summary.seed}, in {seconds:,.0f} CPU seconds. "
        f"Findings: {results.breakdown}.",
        _verdict_table(results),
    ]
    blocks += markdown_blocks(results.workloads)
    blocks += _section("Not done", [code_span(gap) for gap in summary.gaps])
    blocks += _section("Notes", [code_span(note) for note in summary.notes])
    groups: defaultdict[str, list[Record]] = defaultdict(list)
    for record in results.records:
        is_allowed = record.status not in ("known", "fixed") and record.is_excused(summary.policy)
        if not record.finding.needs_two_versions:
            groups[results.label(record).capitalize() + ", allowed" * is_allowed].append(record)
    for heading, records in groups.items():
        section = _section(heading, [_item(record) for record in records])
        if heading in ("Known", "Unchanged") and all(record.status == "known" for record in records):
            section[1:] = [f"<details><summary>{plural(len(records), 'finding')}</summary>", *section[1:], "</details>"]
        blocks += section
    blocks += _section(
        "Quality regressions",
        [
            f"{code_span(one.subject)}: {one.describe()}" + f"; worst case `{one.finding}`" * bool(one.finding)
            for one in results.regressions
        ],
    )
    if summary.now_fixed:
        blocks += _section("Now fixed", [code_span(identity) for identity in summary.now_fixed])
        blocks.append("`qfuzz baseline FILE` closes their version ranges.")
    blocks += _section(
        "qfuzz's own errors",
        [
            f"{plural(one.hits, 'time')} on {code_span(one.target)}: {code_span(one.message[-200:])}"
            for one in summary.errors[:5]
        ],
    )
    blocks += _yield_tables(results)
    for record in [one for one in results.records if results.fails(one)][:MOST_SCRIPTS]:
        finding = record.finding
        command = code_block(f"qfuzz export {finding.id}{out_flag(summary.folder)} --to bug", "console")
        script = [code_block(finding.script, "python")] if 0 < len(finding.script) <= LONGEST_SCRIPT else []
        blocks += [f"<details><summary>Reproduce {_plain(finding.id)}</summary>"]
        blocks += [command, *script, "</details>"]
    return results.fit_to_publish("\n\n".join(blocks)) + "\n"


def _plain(text: str) -> str:
    return re.sub(r"[^\w .+-]", "?", text)


def _verdict_table(results: Results) -> str:
    tally = results.summary.tally
    rows = [["target", "checks", *VERDICTS], ["-", *["-:"] * (1 + len(VERDICTS))]]
    for version in tally.versions:
        counts = tally.verdicts(version).values()
        rows.append([_plain(" ".join(version)), *(f"{count:,}" for count in (sum(counts), *counts))])
    return _table(rows)


def _table(rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _yield_tables(results: Results) -> list[str]:
    tables = []
    for kind, yields in results.summary.yields.items():
        rows = [[YIELD_HEADINGS[kind], "programs", "checks", "CPU s", "findings", "found only by it", "overlaps"]]
        rows.append(["-", *["-:"] * 5, "-"])
        for name, one in yields.items():
            numbers = one.programs, one.checks, one.cpu_seconds, one.findings, one.found_only_by
            overlaps = ", ".join(f"{_plain(other)} {count:,}" for other, count in one.overlaps.items())
            rows.append([_plain(name), *(f"{number:,}" for number in numbers), overlaps])
        tables += [_table(rows)] * bool(yields)
    return ["<details><summary>Yield</summary>", *tables, "</details>"] if tables else []


def _section(heading: str, items: list[str]) -> list[str]:
    rest = [f"and {len(items) - MOST_LISTED:,} more"] * (len(items) > MOST_LISTED)
    return [f"### {heading}", "\n".join(f"- {item}" for item in items[:MOST_LISTED] + rest)] if items else []


def _item(record: Record) -> str:
    finding = record.finding
    link = record.link and (f" <{record.link}>" if is_web_link(record.link) else f" {code_span(record.link)}")
    build = _plain(f"{finding.compiler} {finding.version}")
    where = f"{build}, {record.status}, {rank_of(finding)}, {plural(record.hits, 'hit')}"
    return (
        f"{code_span(finding.id)} **{finding.kind}** in {code_span(finding.component)} ({where}): "
        f"{code_span(title_of(finding))}{link}"
    )
