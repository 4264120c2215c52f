"""The rows of a comparison on the user's circuits, in the words that every report shares."""

from __future__ import annotations

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement

from qfuzz.crashes.text import code_span, one_line
from qfuzz.regress.outcome import Metric, Workload

HEADINGS = ("circuit", "pass", "seeds", "result", *Metric)


def cells(row: Workload) -> list[str]:
    """Each measure is the old mean and the new. Only a change that is no noise is called worse or better."""

    def change(metric: Metric) -> str:
        if metric not in row.new.means:
            return "-"
        word = " worse" if metric in row.worse else " better" if metric in row.better else ""
        return f"{metric.spell(row.old.means[metric])} → {metric.spell(row.new.means[metric])}{word}"

    return [row.file, row.subject, str(row.seeds), f"{row.old.result} → {row.new.result}", *map(change, Metric)]


def backends_of(rows: Sequence[Workload]) -> list[str]:
    lines = (f"Compiled for {row.backend}." if row.backend else _NO_BACKEND for row in rows)
    return list(dict.fromkeys(lines))


_NO_BACKEND = "A circuit without a backend gets random settings and a random device for each seed."


def as_lines(rows: Sequence[Workload]) -> list[str]:
    """For a terminal, in which a table of this width would not fit."""
    lines = []
    for file, subject, seeds, *rest in map(cells, rows):
        lines.append(f"{file} with {subject}, {seeds} seeds")
        lines += [f"  {name:<16} {text}" for name, text in zip(HEADINGS[3:], rest, strict=True) if text != "-"]
    return lines + backends_of(rows)


def markdown_blocks(rows: Sequence[Workload]) -> list[str]:
    def line(texts: Sequence[str]) -> str:
        return f"| {' | '.join(texts)} |"

    def quoted(text: str) -> str:
        return code_span(text.replace("|", "¦"))  # a bar ends a cell even inside code

    table = [line(HEADINGS), line("-" * len(HEADINGS)), *(line([*map(quoted, cells(row))]) for row in rows)]
    return ["### Your circuits", "\n".join(table), *map(code_span, backends_of(rows))] if rows else []


def add_junit_suite(root: Element, rows: Sequence[Workload]) -> None:
    """A circuit passes where the new version is right and no worse. What fails the job is among the findings."""
    suite = SubElement(root, "testsuite", name="your circuits") if rows else root
    for row in rows:
        case = SubElement(suite, "testcase", classname=one_line(f"qfuzz.{row.subject}"), name=one_line(row.file))
        text = "; ".join(f"{name}: {cell}" for name, cell in zip(HEADINGS[2:], cells(row)[2:], strict=True))
        if row.new.result != "right" or row.worse:
            SubElement(case, "skipped", message=one_line(text, 600))
        SubElement(case, "system-out").text = one_line(text, 600)
