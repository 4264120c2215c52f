"""Results as one HTML page that needs no network."""

from __future__ import annotations

import base64
import hashlib
import json
import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from importlib import metadata
from pathlib import Path
from urllib.parse import urlencode

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from qfuzz.crashes.description import Rank, rank_of, title_of
from qfuzz.crashes.finding import Change
from qfuzz.crashes.reproducer.report import remarks_on
from qfuzz.crashes.text import printable
from qfuzz.oracles.verdict import Kind
from qfuzz.program.walk import count_ops
from qfuzz.reports import workload_view
from qfuzz.reports.markdown import is_web_link
from qfuzz.reports.page import chart
from qfuzz.reports.page.passes import target_views
from qfuzz.reports.results import Results
from qfuzz.reports.tables import YIELD_HEADINGS
from qfuzz.reports.terminal import out_flag
from qfuzz.store.database import Store
from qfuzz.store.facts import SUBJECTS
from qfuzz.store.records import Record
from qfuzz.store.tally import VERDICTS
from qfuzz.targets.laws.stored import settings_in_words

_FOLDER = Path(__file__).parent
DARKEST = 5


@dataclass(frozen=True)
class Background:
    """What only the page needs of a campaign. `moved` has the finding that each earlier id has become."""

    subjects: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    moved: Mapping[str, str] = field(default_factory=dict)

    @staticmethod
    def load(store: Store) -> Background:
        merged = {row[0]: row[1] for row in store.execute("SELECT id, merged_into FROM findings") if row[1]}
        triaged = {row[0]: row[1] for row in store.execute("SELECT id, finding FROM clusters") if row[1]}
        return Background(SUBJECTS.load(store), {old: merged.get(new, new) for old, new in (triaged | merged).items()})


@dataclass(frozen=True)
class FindingView:
    """`filters` has the values of the status filter that choose it."""

    record: Record
    label: str
    title: str
    rank: Rank
    filters: tuple[str, ...]


def _finding_views(results: Results) -> list[FindingView]:
    views = []
    for record in results.records:
        finding, label, fails = record.finding, str(results.label(record)), results.fails(record)
        is_bug = finding.kind is not Kind.QUALITY
        counted = {
            "failing": fails,
            "allowed": is_bug and not fails and record.status not in ("known", "fixed"),
            "accepted": is_bug and record.status == "known" and record.change is Change.INTRODUCED,
        }
        filters = ("all", label, *(name for name, holds in counted.items() if holds))
        views.append(FindingView(record, label, title_of(finding), rank_of(finding), filters))
    return views


def _headline_link(results: Results, views: list[FindingView]) -> str:
    """To what the headline counts."""
    counted = [name for name in ("failing", "allowed", "accepted") if any(name in view.filters for view in views)]
    if results.failing_without_case and "failing" not in counted:
        return "#quality"
    return _filtered(status=counted[0]) if results.headline[0].isdigit() else ""


def _filtered(**filters: str) -> str:
    return f"#findings?{urlencode(filters, errors='replace')}"


def _shade(count: int) -> int:
    return min(DARKEST, 1 + int(math.log10(count))) if count else 0


def _as_shown(results: Results, value: object) -> object:
    """Escaping stops markup; this stops control characters, and text that cannot be encoded."""
    return (
        printable(results.fit_to_publish(value)) if isinstance(value, str) and not isinstance(value, Markup) else value
    )


def _digest(text: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}"


def as_html(results: Results, background: Background | None = None) -> str:
    background = background or Background()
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
    findings = _finding_views(results)
    listed = {view.record.finding.id for view in findings}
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
        findings=findings,
        labels=Counter(view.label for view in findings),
        statuses=list(dict.fromkeys(name for view in findings for name in view.filters)),
        ranks=list(Rank),
        settings_in_words=settings_in_words,
        headline_link=_headline_link(results, findings),
        moved=json.dumps({old: new for old, new in background.moved.items() if new in listed and old not in listed}),
        targets=target_views(tally, results.records, background.subjects),
        yields=summary.yields,
        headings=YIELD_HEADINGS,
        chart=chart.findings_over_time(results.records, cpu_seconds),
        frame=chart,
        filtered=_filtered,
        workload_view=workload_view,
        count_ops=count_ops,
        remarks_on=remarks_on,
        out_flag=out_flag(summary.folder),
    )
