"""The commands that run findings on other versions: `replay` and `bisect`."""

from __future__ import annotations

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from qfuzz.cli import flags
from qfuzz.cli.stored_findings import OwnPasses, SettingsFile, listed_findings, request_for, require_sound
from qfuzz.program.errors import UsageError

if TYPE_CHECKING:
    from qfuzz.crashes.finding import Finding
    from qfuzz.crashes.triage.bisect import Range
    from qfuzz.crashes.triage.replay import Replay
    from qfuzz.targets.request import TargetRequest
    from qfuzz.worker.session import WorkerSession


def _chosen(identities: list[str], out: Path, source: Path | None) -> list[tuple[Finding, TargetRequest]]:
    from qfuzz.crashes.finding import Outcome
    from qfuzz.store.database import Store
    from qfuzz.store.records import find_record, load_records

    if source is not None:
        return listed_findings(source, identities)
    with Store(out) as store:
        records = [find_record(store, identity) for identity in identities] or load_records(store)
    return [(one.finding, one.request) for one in records if identities or one.finding.outcome is not Outcome.UNTRIAGED]


def _replayed(
    session: WorkerSession, finding: Finding, request: TargetRequest, limit: float
) -> tuple[str | None, Replay]:
    """With the version that ran. A finding that may not run does not hold up the others."""
    from qfuzz.crashes.triage import replay as replaying
    from qfuzz.targets.client import TargetError

    try:
        request.require_runnable()
    except TargetError as error:
        return None, replaying.Replay(replaying.Replayed.COULD_NOT_RUN, str(error))
    host = session.target(request)
    require_sound(host, finding)
    return host.version, replaying.replay(host, finding, limit)


def replay(
    identities: Annotated[list[str] | None, Argument(metavar="[ID]...", help="By default, every finding.")] = None,
    target: flags.OneTarget = None,
    passes: OwnPasses = None,
    baseline: Annotated[
        Path | None, Option(metavar="FILE", help="Findings that it covers do not make the status 1.")
    ] = None,
    source: Annotated[
        Path | None, Option("--from", metavar="FILE", help="Replay this baseline's entries, not a campaign's.")
    ] = None,
    shipped: Annotated[bool, Option("--known", help="Replay the upstream bugs that qfuzz has found.")] = False,
    timeout: flags.Timeout = "30s",
    out: flags.Out = Path("qfuzz-out"),
    settings: SettingsFile = None,
    as_json: flags.Json = False,
) -> None:
    """Run findings again, and say of each: still fails, fixed, or could not run."""
    from contextlib import closing

    from qfuzz.campaign.options import parse_duration
    from qfuzz.crashes.baseline import KNOWN, choose_baseline
    from qfuzz.crashes.text import one_line
    from qfuzz.crashes.triage import replay as replaying
    from qfuzz.targets.target import TargetSpec
    from qfuzz.worker.session import WorkerSession

    limit, known = parse_duration(timeout, "--timeout"), choose_baseline(str(baseline or "none"))
    if shipped and source is not None:
        raise UsageError("--known and --from each name what to replay; give one of them")
    listed = choose_baseline(None).entries if shipped else {}
    bugs = [name for name, entry in listed.items() if not entry.duplicate_of]
    chosen = _chosen(identities or bugs, out, KNOWN if shipped else source)
    if target is not None:
        spec = TargetSpec.parse(target)
        fitting = [(finding, request) for finding, request in chosen if finding.compiler == spec.name]
        if identities and len(fitting) < len(chosen):
            raise UsageError(f"not every one of these findings is {spec.name}'s; leave out --target, or the others")
        chosen = fitting
    if not chosen:
        raise UsageError("there is no finding to replay")
    rows = []
    with closing(WorkerSession()) as session:
        for finding, request in chosen:
            version, result = _replayed(session, finding, request_for(finding, request, target, passes), limit)
            covered = version is not None and known.covering(finding.id, version) is not None
            outcome = {"result": result.result, "detail": result.detail}
            rows.append({"id": finding.id, "version": version, **outcome, "known": covered})
            if not as_json:
                what = one_line(f"{finding.kind} in {finding.component} on {finding.compiler} {version or ''}")
                is_as_listed = shipped and result.result is not replaying.Replayed.COULD_NOT_RUN
                detail = listed[finding.id].note if is_as_listed else result.detail
                detail = f": {one_line(detail, 100 if version else 600)}" if detail else ""
                print(f"{finding.id}  {result.result + ' (known)' * covered:13}  {what}{detail}", flush=True)
    if as_json:
        flags.print_json(rows)
    elif len(rows) > 1:
        print(
            "; ".join(f"{outcome}: {sum(row['result'] is outcome for row in rows)}" for outcome in replaying.Replayed)
        )
    results = {row["result"] for row in rows if not row["known"]}
    raise Exit(
        1 if replaying.Replayed.STILL_FAILS in results else 2 if replaying.Replayed.COULD_NOT_RUN in results else 0
    )


def _describe(span: Range) -> str:
    start = (
        f"introduced in {span.first} ({span.last_good} is fine)"
        if span.last_good
        else f"there since {span.first} or before"
    )
    end = f"fixed in {span.fixed} ({span.last} still fails)" if span.fixed else f"not fixed as of {span.last}"
    return f"{start}; {end}"


def _remember(out: Path, finding: Finding, answer: str) -> None:
    """For `show` and the bug report. A campaign may have stored a better example meanwhile."""
    from qfuzz.store.database import Store
    from qfuzz.store.findings import set_example
    from qfuzz.store.records import find_record

    try:
        with Store(out) as store, store.transaction():
            set_example(store, replace(find_record(store, finding.id).finding, bisected=answer))
    except UsageError as error:
        print(f"qfuzz: the answer is not kept: {error}", file=sys.stderr)


def bisect(
    identity: flags.FindingId,
    every: Annotated[bool, Option("--all", help="Test every release, and list every failing range.")] = False,
    releases: Annotated[
        list[str] | None, Option("--release", metavar="VERSION", help="Consider only these. May be repeated.")
    ] = None,
    target: Annotated[
        str | None, Option("--target", metavar="T", help="The build that it was found on, if that is no release.")
    ] = None,
    passes: OwnPasses = None,
    timeout: flags.Timeout = "30s",
    out: flags.Out = Path("qfuzz-out"),
    settings: SettingsFile = None,
    as_json: flags.Json = False,
) -> None:
    """Find the releases that introduced and fixed a bug. Each one tested is installed into the cache."""
    from packaging.version import Version

    from qfuzz.campaign.options import parse_duration
    from qfuzz.crashes.text import one_line
    from qfuzz.crashes.triage import replay as replaying
    from qfuzz.crashes.triage.bisect import Bisection
    from qfuzz.targets.client import TargetError
    from qfuzz.targets.registry import compiler_class, compiler_names
    from qfuzz.targets.releases import published_releases
    from qfuzz.targets.request import open_target
    from qfuzz.targets.target import TargetSpec

    limit = parse_duration(timeout, "--timeout")
    ((finding, stored),) = _chosen([identity], out, None)
    name, seen = finding.compiler, str(Version(finding.version))
    if name not in compiler_names():
        raise UsageError(f"{name} has no releases to bisect; use `qfuzz replay {finding.id} --target …` on each build")
    named = [TargetSpec.parse(f"{name}=={release}").release or "" for release in releases or ()]

    def request_on(release: str) -> TargetRequest:
        """A build that is no release can only be tested where it was found."""
        return request_for(finding, stored, f"{name}=={release}" if release in published else target, passes)

    def test(release: str) -> replaying.Replayed:
        try:
            with open_target(request_on(release)) as host:
                require_sound(host, finding)
                result = replaying.replay(host, finding, limit)
        except TargetError as error:
            result = replaying.Replay(replaying.Replayed.COULD_NOT_RUN, str(error))
        reason = f": {one_line(result.detail, 120)}" if result.result is replaying.Replayed.COULD_NOT_RUN else ""
        word = {"still fails": "fails", "fixed": "passes"}.get(result.result, "skipped")
        print(f"{name} {release}: {word}{reason}", file=sys.stderr if as_json else sys.stdout, flush=True)
        return result.result

    published = named or published_releases(compiler_class(name))
    request_on(seen).require_runnable()
    bisection = Bisection(sorted({*published, seen}, key=Version), test)
    spans = bisection.every_range() if every else list(filter(None, [bisection.around(seen)]))
    if as_json:
        flags.print_json({"id": finding.id, "ranges": [vars(span) for span in spans], "tested": bisection.results})
    else:
        print(*map(_describe, spans), sep="\n")
    if not spans:
        raise UsageError(f"{finding.id} does not fail on {'any release' if every else seen}")
    _remember(out, finding, " / ".join(map(_describe, spans)))


COMMANDS = {"replay": replay, "bisect": bisect}
