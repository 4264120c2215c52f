"""The commands that work on one finding: `show`, `reduce`, `export` and `mark`."""

from __future__ import annotations

import contextlib
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from qfuzz.cli import file_flags, flags
from qfuzz.cli.stored_findings import OwnPasses, SettingsFile, listed_findings, request_for, require_sound
from qfuzz.program.errors import UsageError


def show(
    identity: flags.FindingId,
    script: Annotated[bool, Option("--script", help="Print only the reproducer.")] = False,
    target: flags.OneTarget = None,
    passes: OwnPasses = None,
    timeout: flags.Timeout = "30s",
    out: flags.Out = Path("qfuzz-out"),
    settings: SettingsFile = None,
    as_json: flags.Json = False,
) -> None:
    """Show a finding: its title, the code of its case, and what changed between input and output."""
    from qfuzz.campaign.options import parse_duration
    from qfuzz.crashes.export import with_fresh_script
    from qfuzz.crashes.reproducer.report import site_of
    from qfuzz.crashes.stored import is_foreign
    from qfuzz.reports.finding_view import describe_record
    from qfuzz.store.database import Store
    from qfuzz.store.records import find_record
    from qfuzz.store.requests import remembered_baseline
    from qfuzz.targets.request import open_target

    with Store(out) as store:
        record, known = find_record(store, identity), None
        with contextlib.suppress(UsageError):  # it only adds notes
            known = remembered_baseline(store)
    finding = record.finding
    if script and is_foreign(finding.script):
        with open_target(request_for(finding, record.request, target, passes)) as host:
            require_sound(host, finding)
            finding = with_fresh_script(host, finding, parse_duration(timeout, "--timeout"))
    if as_json:
        names = "code", "changes", "before", "after", "witness", "bisected", "script"
        details = {name: getattr(finding, name) for name in names} | {"site": site_of(finding)}
        flags.print_json({**record.as_json(), "settings": finding.case.settings.describe(), **details})
    elif script and not finding.script:
        raise UsageError(f"{finding.id} has no reproducer yet; run `qfuzz reduce {finding.id}`")
    else:
        print(finding.script.rstrip() if script else describe_record(record, out, known))


def reduce(
    identity: flags.FindingId,
    time: Annotated[str, Option(metavar="DURATION", help="The CPU time to spend at most.")] = "2m",
    target: flags.OneTarget = None,
    passes: OwnPasses = None,
    timeout: flags.Timeout = "30s",
    out: flags.Out = Path("qfuzz-out"),
    settings: SettingsFile = None,
    as_json: flags.Json = False,
) -> None:
    """Triage a finding now, or make it smaller."""
    from qfuzz.campaign.options import parse_duration
    from qfuzz.campaign.review import reduce_record
    from qfuzz.store.database import Store
    from qfuzz.store.records import find_record
    from qfuzz.targets.request import open_target

    limits = parse_duration(time, "--time"), parse_duration(timeout, "--timeout")
    with Store(out) as store:
        record = find_record(store, identity)
        with open_target(request_for(record.finding, record.request, target, passes)) as host:
            require_sound(host, record.finding)
            record = reduce_record(store, record, host, *limits)
    show(record.finding.id, out=out, as_json=as_json)


def export(
    identity: flags.FindingId,
    to: Annotated[Path, Option(metavar="DIR", help="The folder to write to.")],
    force: file_flags.Force = False,
    shipped: Annotated[bool, Option("--known", help="ID is one of the upstream bugs that qfuzz has found.")] = False,
    target: flags.OneTarget = None,
    passes: OwnPasses = None,
    timeout: flags.Timeout = "30s",
    out: flags.Out = Path("qfuzz-out"),
    settings: SettingsFile = None,
    as_json: flags.Json = False,
) -> None:
    """Write a finding's reproducer, bug report, input and regression test, and run the reproducer."""
    from qfuzz.campaign.options import parse_duration
    from qfuzz.campaign.review import reduce_record
    from qfuzz.crashes import export as exporting
    from qfuzz.crashes.baseline import KNOWN
    from qfuzz.crashes.finding import Outcome
    from qfuzz.crashes.text import one_line
    from qfuzz.store.database import Store
    from qfuzz.store.records import find_record
    from qfuzz.targets.request import open_target

    limit = parse_duration(timeout, "--timeout")
    with contextlib.ExitStack() as stack:
        if shipped:
            ((finding, request),) = listed_findings(KNOWN, [identity])
        else:
            store = stack.enter_context(Store(out))
            record = find_record(store, identity)
            finding, request = record.finding, record.request
        request = request_for(finding, request, target, passes)
        if finding.outcome is not Outcome.UNTRIAGED:  # triage gives it its id
            exporting.check_folder(finding, to, force)
        host = stack.enter_context(open_target(request))
        require_sound(host, finding)
        if finding.outcome is Outcome.UNTRIAGED:
            finding = reduce_record(store, record, host, 60, limit).finding
        finding = exporting.with_fresh_script(host, finding, limit)
    project = request.folder if request.names_code else ""
    files, run = exporting.export(finding, host.compiler, host.python, to, limit, force, project)
    where = f"{host.compiler.title} {host.version}"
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
    from qfuzz.reports.terminal import headline
    from qfuzz.store.database import Store
    from qfuzz.store.findings import unmerge

    if (verdict == "duplicate") != (of is not None):
        raise UsageError("`duplicate` and --of go together, as in: qfuzz mark ID duplicate --of OTHER")
    with Store(out) as store, store.transaction():
        if of is not None:
            kept = review.merge_findings(store, identity, of)
            record = review.mark(store, kept.finding.id, kept.mark, link)
        else:
            if verdict == "new":
                unmerge(store, identity)
            record = review.mark(store, identity, None if verdict == "new" else verdict, link)
    print(headline(record))


COMMANDS = {"show": show, "reduce": reduce, "export": export, "mark": mark}
