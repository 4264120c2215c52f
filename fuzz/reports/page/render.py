"""Results as one HTML page that needs no network."""

from __future__ import annotations

import base64
import hashlib
import math
from collections import Counter
from dataclasses import dataclass
from functools import partial
from importlib import metadata
from pathlib import Path

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from qfuzz.crashes.reproducer.report import remarks_on, title_of
from qfuzz.crashes.text import printable
from qfuzz.program.features import Feature
from qfuzz.reports.markdown import is_web_link
from qfuzz.reports.page import chart
from qfuzz.reports.results import Results
from qfuzz.reports.tables import by_name, meetings_of
from qfuzz.reports.terminal import out_flag
from qfuzz.store.origins import source_of, steps_of
from qfuzz.store.records import Record
from qfuzz.store.tally import VERDICTS, Row, Tally, Version

_FOLDER = Path(__file__).parent
DARKEST = 5


@dataclass(frozen=True)
class TargetView:
    version: Version
    verdicts: dict[str, int]
    subjects: dict[str, Row]
    features: list[str]  # those that any of its passes has met
    meetings: dict[str, Counter[str]]
    reasons: list[tuple[str, str, float]]  # the commonest, each with its verdict and checks


def _target_view(tally: Tally, version: Version) -> TargetView:
    counts = tally.of[version]
    meetings = meetings_of(counts)
    met = set[str]().union(*meetings.values())
    reasons = [
        (verdict, reason, checks)
        for verdict, by_reason in (("refused", counts.refused), ("undecided", counts.undecided))
        for reason, checks in sorted(by_reason.items())
        if reason
    ]
    return TargetView(
        version,
        tally.verdicts(version),
        by_name(counts.subject),
        [str(feature) for feature in Feature if feature in met],
        meetings,
        sorted(reasons, key=lambda reason: -reason[2])[:20],
    )


def _yields(records: list[Record]) -> tuple[Counter[str], Counter[str]]:
    """Findings by generator and by transformation."""
    generators, transforms = Counter[str](), Counter[str]()
    for record in records:
        if record.is_triaged:
            generators[source_of(record.finding.origin)] += 1
            transforms.update(set(steps_of(record.finding.origin)))
    return generators, transforms


def _shade(count: int) -> int:
    return min(DARKEST, 1 + int(math.log10(count))) if count else 0


def _as_shown(results: Results, value: object) -> object:
    """Escaping stops markup; this stops control characters, and text that cannot be encoded."""
    return (
        printable(results.fit_to_publish(value)) if isinstance(value, str) and not isinstance(value, Markup) else value
    )


def _digest(text: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}"


def as_html(results: Results) -> str:
    template, style, script = (
        (_FOLDER / name).read_text(encoding="utf-8") for name in ("report.html.j2", "report.css", "report.js")
    )
    environment = Environment(
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=partial(_as_shown, results),
    )
    environment.filters |= {"number": "{:,.0f}".format, "seconds": "{:,.1f}".format, "shade": _shade}
    environment.tests["web_link"] = is_web_link
    summary, tally = results.summary, results.summary.tally
    cpu_seconds = tally.cpu_seconds
    by_generator, by_transform = _yields(results.records)
    return environment.from_string(template).render(
        results=results,
        summary=summary,
        comparison=results.comparison,
        version=metadata.version("qfuzz"),
        style=Markup(style),
        script=Markup(script),
        policy=f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'",
        verdict_names=list(VERDICTS),
        checks=sum(tally.verdicts().values()),
        programs=tally.programs,
        cpu_seconds=cpu_seconds,
        compiler_seconds=tally.compiler_seconds,
        findings=[(record, record.as_json() | {"label": str(results.label(record))}) for record in results.records],
        blamed=Counter((record.finding.compiler, record.finding.component) for record in results.records),
        targets=[_target_view(tally, version) for version in tally.versions],
        generators=by_name(tally.combined().generator),
        transforms=by_name(tally.combined().transform),
        by_generator=by_generator,
        by_transform=by_transform,
        chart=chart.findings_over_time(results.records, cpu_seconds),
        frame=chart,
        title_of=title_of,
        remarks_on=remarks_on,
        out_flag=out_flag(summary.folder),
    )
