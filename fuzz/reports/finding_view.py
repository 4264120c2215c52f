"""One finding in the terminal."""

from __future__ import annotations

import textwrap
from pathlib import Path

from qfuzz.campaign.records import Record
from qfuzz.crashes.report import remarks_on, title_of
from qfuzz.crashes.text import one_line, plural, printable
from qfuzz.reports.terminal import headline, out_flag


def describe_record(record: Record, folder: Path, note: str = "") -> str:
    finding, device = record.finding, record.finding.case.settings.device
    facts = {
        "what": f"{title_of(finding)}: {finding.judgement.message}",
        "settings": finding.case.settings.describe(),
        "device": device and ", ".join(f"{name}={value}" for name, value in vars(device).items() if value),
        "witness": finding.witness,
        "seen": f"{plural(record.hits, 'time')}; this case came from {finding.origin or 'an unknown source'}",
        "note": " ".join(remarks_on(finding)),
        "marked": record.mark,
        "known as": note,
        "link": record.link,
        "fixed in": record.fixed_in,
    }
    lines = [headline(record), "", *(f"{name:9}{one_line(text, 600)}" for name, text in facts.items() if text)]
    for heading, drawing in (("before", finding.before), ("after", finding.after)):
        lines += ["", f"{heading}:", textwrap.indent(printable(drawing).rstrip(), "  ")] if drawing.strip() else []
    tail = f"{finding.id}{out_flag(folder)}"
    lines += ["", f"qfuzz replay {tail}", f"qfuzz export {tail} --to bug-{finding.id}"]
    return "\n".join(lines if finding.minimal else [*lines, f"qfuzz reduce {tail}   # it may get smaller"])
