"""The commands that work on one finding: `show`, `reduce`, `export` and `mark`."""

from __future__ import annotations

import contextlib
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from qfuzz.cli import flags
from qfuzz.cli.settings import SettingsFile
from qfuzz.program.errors import UsageError


def show(
    identity: flags.FindingId,
    script: Annotated[bool, Option("--script", help="Print only the reproducer.")] = False,
    out: flags.Out = Path("qfuzz-out"),
    settings: SettingsFile = None,
    as_json: flags.Json = False,
) -> None:
    """Show a finding: its pass, its circuits before and after, and its witness."""
    from qfuzz.campaign.records import find_record
    from qfuzz.campaign.store import Store
    from qfuzz.crashes.baseline import Baseline, choose_baseline
    from qfuzz.reports.finding_view import describe_record

    with Store(out) as store:
        record, baseline = find_record(store, identity), store.get("baseline", "none")
    finding, known = record.finding, Baseline()
    with contextlib.suppress(UsageError):  # the folder may have travelled without its baseline
        known = choose_baseline(baseline)
    if as_json:
        details = {name: getattr(finding, name) for name in ("before", "after", "witness", "script")}
        flags.print_json({**record.as_json(), "settings": finding.case.settings.describe(), **details})
    elif script and not finding.script:
        raise UsageError(f"{finding.id} has no reproducer yet; run `qfuzz reduce {finding.id}`")
    else:
        print(finding.script.rstrip() if script else describe_record(record, out, known))


def reduce(
    identity: flags.FindingId,
    time: Annotated[str, Option(metavar="DURATION", help="The CPU time to spend at most.")] = "2m",
    timeout: flags.Timeout = "30s",
    out: flags.Out = Path("qfuzz-out"),
    settings: SettingsFile = None,
    as_json: flags.Json = False,
) -> None:
    """Triage a finding now, or make it smaller."""
    from qfuzz.campaign.options import parse_duration
    from qfuzz.campaign.records import find_record
    from qfuzz.campaign.review import reduce_record
    from qfuzz.campaign.store import Store
    from qfuzz.targets.request import open_target

    limits = parse_duration(time, "--time"), parse_duration(timeout, "--timeout")
    with Store(out) as store:
        record = find_record(store, identity)
        with open_target(record.request) as target:
            record = reduce_record(store, record, target, *limits)
    show(record.finding.id, out=out, as_json=as_json)


def export(
    identity: flags.FindingId,
    to: Annotated[Path, Option(metavar="DIR", help="The folder to write to.")],
    force: Annotated[bool, Option("--force", help="Replace another finding's files there.")] = False,
    timeout: flags.Timeout = "30s",
    out: flags.Out = Path("qfuzz-out"),
    settings: SettingsFile = None,
    as_json: flags.Json = False,
) -> None:
    """Write a finding's reproducer, bug report, input and regression test, and run the reproducer."""
    from qfuzz.campaign.options import parse_duration
    from qfuzz.campaign.records import find_record
    from qfuzz.campaign.review import reduce_record
    from qfuzz.campaign.store import Store
    from qfuzz.crashes import export as exporting
    from qfuzz.crashes.text import one_line
    from qfuzz.crashes.triage import prove
    from qfuzz.targets.request import open_target

    limit = parse_duration(timeout, "--timeout")
    with Store(out) as store:
        record = find_record(store, identity)
        with open_target(record.request) as target:
            if record.status == "untriaged":
                record = reduce_record(store, record, target, 60, limit)
            finding = record.finding if record.finding.script else prove(target, record.finding, limit)
    if not finding.script:
        raise UsageError(f"{finding.id} does not fail now, so there is no reproducer to write")
    files, run = exporting.export(finding, type(target.compiler), target.python, to, limit, force)
    where = f"{target.compiler.title} {target.version}"
    if as_json:
        flags.print_json({"id": finding.id, "files": list(map(str, files)), "script_status": run.status})
    else:
        print(*(f"wrote {path}" for path in files), sep="\n")
        last_line = one_line(run.printed.strip().rpartition("\n")[2])
        verdict = {1: "shows the bug", 0: "does NOT show the bug"}.get(run.status, "could NOT run")
        print(f"{files[0]} {verdict} on {where} (exit status {run.status}): {last_line}")
    raise Exit(0 if run.status == 1 else 2)


def mark(
    identity: flags.FindingId,
    verdict: Annotated[Literal["known", "not-a-bug", "new", "duplicate"], Argument(help="`new` takes a mark back.")],
    of: Annotated[str | None, Option(metavar="ID", help="For a duplicate: the finding to merge it into.")] = None,
    link: Annotated[str | None, Option(metavar="URL", help="Where it is reported or explained.")] = None,
    out: flags.Out = Path("qfuzz-out"),
    settings: SettingsFile = None,
) -> None:
    """Mark a finding as known or not a bug, or merge it into another."""
    from qfuzz.campaign import review
    from qfuzz.campaign.store import Store
    from qfuzz.reports.terminal import headline

    if (verdict == "duplicate") != (of is not None):
        raise UsageError("`duplicate` and --of go together, as in: qfuzz mark ID duplicate --of OTHER")
    with Store(out) as store, store.transaction():
        if of is not None:
            kept = review.merge_findings(store, identity, of)
            record = review.mark(store, kept.finding.id, kept.mark, link)
        else:
            if verdict == "new":
                review.unmerge(store, identity)
            record = review.mark(store, identity, None if verdict == "new" else verdict, link)
    print(headline(record))


COMMANDS = {"show": show, "reduce": reduce, "export": export, "mark": mark}
