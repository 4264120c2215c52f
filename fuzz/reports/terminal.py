"""A campaign in the terminal: live while it runs, plain lines when piped, and its totals at the end."""

from __future__ import annotations

import shlex
import time
from collections.abc import Sequence
from pathlib import Path

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.table import Table
from rich.text import Text

from qfuzz.campaign.events import Event, Found, Notice, Progress, Ready, Started
from qfuzz.campaign.options import DEFAULT_FOLDER
from qfuzz.crashes.description import rank_of, title_of
from qfuzz.crashes.text import one_line, plural
from qfuzz.program.walk import count_ops
from qfuzz.reports.results import Results
from qfuzz.store.policy import CLEAN
from qfuzz.store.records import Record
from qfuzz.store.tally import VERDICTS, Tally

PLAIN_LINE_EVERY = 15.0
MOST_ERRORS_SHOWN = 5


def new_console(*, stderr: bool = False) -> Console:
    """Text from compilers and users is never read as markup, and piped lines are never folded."""
    console = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 200
    return console


def clock(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"


def out_flag(folder: Path) -> str:
    return "" if folder == DEFAULT_FOLDER else f" --out {shlex.quote(str(folder))}"


def headline(record: Record) -> str:
    finding, program = record.finding, record.finding.case.program
    size = f"{plural(count_ops(program), 'op')} on {plural(program.num_qubits, 'qubit')}"
    where = f"{finding.compiler} {finding.version}"
    return f"{finding.id}  {record.status} {finding.kind} in {one_line(finding.component)} ({where}; {size})"


def plain_table(*columns: str, numeric: slice = slice(0)) -> Table:
    table = Table(box=None, pad_edge=False, header_style="bold")
    for column in columns:
        table.add_column(column, justify="right" if column in columns[numeric] else "left", overflow="fold")
    return table


def verdict_table(tally: Tally) -> Table:
    table = plain_table("target", "checks", *VERDICTS, numeric=slice(1, None))
    for version in tally.versions:
        counts = tally.verdicts(version).values()
        table.add_row(" ".join(version), *(f"{count:,}" for count in (sum(counts), *counts)))
    return table


class Display:
    """A listener for a run."""

    def __init__(self, console: Console) -> None:
        self.console = console
        self._live: Live | None = None
        self._shown_at, self._has_shown_checks = time.monotonic(), False

    def __call__(self, event: Event) -> None:
        match event:
            case Started():
                self._say(f"seed {event.seed}" + (" (continuing the campaign)" if event.continued else ""))
            case Ready():
                self._say("testing " + ", ".join(" ".join(version) for version in event.targets))
            case Found() if event.record.status != "known":
                self._say(f"found {headline(event.record)}", "red" if event.fails_job else "dim")
                if event.fails_job:
                    self._say(f"      {title_of(event.record.finding)}")
            case Notice():
                self._say(one_line(event.text, 1000))
            case Progress():
                self._progress(event)

    def _say(self, text: str, style: str = "") -> None:
        self.console.print(Text(text, style), soft_wrap=True)

    def _progress(self, progress: Progress) -> None:
        live = self.console.is_terminal and not self.console.is_dumb_terminal
        is_due = time.monotonic() - self._shown_at >= (0.5 if live else PLAIN_LINE_EVERY)
        if self._has_shown_checks and not is_due:
            return
        verdicts = progress.tally.verdicts()
        if not ((checks := sum(verdicts.values())) or is_due):  # the first checks are shown as soon as they come
            return
        self._shown_at, self._has_shown_checks = time.monotonic(), checks > 0
        parts = [clock(progress.elapsed), f"{checks:,} checks ({checks / progress.elapsed:,.0f}/s)"]
        parts += [] if live else [", ".join(f"{count:,} {verdict}" for verdict, count in verdicts.items())]
        parts += [plural(progress.findings, "finding"), f"{progress.waiting} to triage"]
        parts += [] if progress.seconds_left is None else [f"{clock(progress.seconds_left)} left"]
        if not live:
            self._say(" | ".join([*parts, *progress.feeds]))
            return
        view: list[RenderableType] = ["", verdict_table(progress.tally), " | ".join(parts), *progress.feeds]
        if self._live is None:
            self._live = Live(console=self.console, auto_refresh=False, transient=True)
            self._live.start()
        self._live.update(Group(*view), refresh=True)

    def close(self) -> None:
        if self._live is not None:
            self._live.stop()


def print_summary(console: Console, results: Results, known: bool = False) -> None:
    summary, totals = results.summary, results.as_json()
    cpu = totals["cpu_seconds"]
    console.print()
    console.print(verdict_table(summary.tally))
    console.print(
        f"{totals['programs']:,} programs with seed {summary.seed}; "
        f"{cpu['total']:,.0f} CPU seconds, {cpu['compilers']:,.0f} of them inside the compilers"
    )
    for status in summary.feeds.values():
        console.print(status.summary, soft_wrap=True)
    if summary.records:
        console.print()
        print_findings(console, results, results.records, known)
    print_conclusion(console, results)


def print_conclusion(console: Console, results: Results) -> None:
    summary = results.summary
    lines = [*summary.notes]
    for error in summary.errors[:MOST_ERRORS_SHOWN]:
        last_line = error.message.rstrip().removesuffix("\\n").rpartition("\\n")[2]
        lines.append(f"qfuzz's own error on {error.target}, {plural(error.hits, 'time')}: {one_line(last_line)}")
    lines += [f"not done: {gap}" for gap in summary.gaps]
    closing = f"{results.headline}. Findings: {results.breakdown}."
    if any(record.status == "untriaged" for record in results.records) and results.comparison is None:
        closing += " The next run triages the rest first."
    if results.records:
        closing += f" Look at one with: qfuzz show {results.records[0].finding.id}{out_flag(summary.folder)}"
    for line in (*[""] * bool(lines), *lines, ""):
        console.print(one_line(line, 600), soft_wrap=True)
    console.print(closing, style="" if results.exit_status == CLEAN else "bold", soft_wrap=True)


def print_findings(console: Console, results: Results, records: Sequence[Record], known: bool) -> None:
    """Known findings are only counted, unless `known` asks for them."""
    listed = [record for record in records if known or record.status != "known"]
    table = plain_table("id", "status", "rank", "kind", "target", "hits", "title", numeric=slice(5, 6))
    for column in table.columns[:-1]:
        column.no_wrap = True
    for record in listed:
        finding = record.finding
        words = finding.id, record.status, rank_of(finding), finding.kind, finding.compiler, f"{record.hits:,}"
        table.add_row(*map(one_line, words), title_of(finding), style="" if results.fails(record) else "dim")
    if listed:
        console.print(table)
    if folded := len(records) - len(listed):
        command = f"qfuzz status --all{out_flag(results.summary.folder)}"
        console.print(f"{plural(folded, 'known finding')}, listed by: {command}", style="dim", soft_wrap=True)
