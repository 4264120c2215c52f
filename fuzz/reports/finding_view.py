"""One finding in the terminal."""

from __future__ import annotations

import textwrap
from pathlib import Path

from qfuzz.crashes.baseline import Baseline, Entry
from qfuzz.crashes.description import rank_of, title_of
from qfuzz.crashes.finding import Change
from qfuzz.crashes.reproducer.report import remarks_on, site_of
from qfuzz.crashes.text import first_lines, one_line, plural, printable
from qfuzz.reports.terminal import headline, out_flag
from qfuzz.store.records import Record
from qfuzz.targets.laws.stored import settings_in_words

MOST_NEIGHBOURS = 5
MOST_LINES = 60  # of a drawing; the HTML page has more
_CHANGES = {
    Change.INTRODUCED: "introduced: the reference build does something else on this case",
    Change.FIXED: "fixed: the new version handles this case",
    Change.UNCHANGED: "unchanged: the reference build fails in the same way",
    Change.UNSORTED: "unsorted: the reference build cannot run this case",
}


def describe_record(record: Record, folder: Path, baseline: Baseline | None = None) -> str:
    baseline = baseline or Baseline()
    finding, device = record.finding, record.finding.case.settings.device
    entry = baseline.covering(finding.id, finding.version) if record.is_accepted else None
    facts = {
        "what": title_of(finding),
        "rank": rank_of(finding),
        "message": finding.judgement.message,
        "where": site_of(finding),
        "settings": settings_in_words(finding.case.settings),
        "device": device and ", ".join(f"{name}={value}" for name, value in vars(device).items() if value),
        "witness": finding.witness,
        "seen": f"{plural(record.hits, 'time')}; this case came from {finding.origin or 'an unknown source'}",
        "note": " ".join(remarks_on(finding)),
        "change": record.change and _CHANGES[record.change],
        "marked": record.mark,
        "known as": entry and entry.note,
        "link": record.link,
        "releases": finding.bisected,
        "fixed in": record.fixed_in,
    }
    lines = [headline(record), "", *(f"{name:9}{one_line(text, 600)}" for name, text in facts.items() if text)]
    drawings = {"before": first_lines(finding.before, MOST_LINES), "after": first_lines(finding.after, MOST_LINES)}
    blocks = {"code": finding.code, "from the input (-) to the output (+)": finding.changes, **drawings}
    for heading, block in blocks.items():
        lines += ["", f"{heading}:", textwrap.indent(printable(block).rstrip(), "  ")] if block.strip() else []
    if record.status in ("new", "flaky") and (bugs := baseline.bugs_beside(finding)):
        lines += ["", "Before you file it, compare it with the known bugs in the same place:"]
        lines += map(_describe_bug, bugs[:MOST_NEIGHBOURS])
    tail = f"{finding.id}{out_flag(folder)}"
    lines += ["", f"qfuzz replay {tail}", f"qfuzz export {tail} --to bug-{finding.id}"]
    return "\n".join(lines if finding.minimal else [*lines, f"qfuzz reduce {tail}   # it may get smaller"])


def _describe_bug(bug: Entry) -> str:
    parts = bug.finding.id, bug.note or title_of(bug.finding), bug.link
    return "  " + "  ".join(one_line(part, 200) for part in parts if part)
