"""Maintains crashes/known: the baseline's entries, one script for each bug, and the list in the README."""

from __future__ import annotations

import contextlib
import re
import tempfile
import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from packaging.version import Version

from qfuzz.crashes.baseline import KNOWN, Baseline, Entry, amend_baseline, read_baseline
from qfuzz.crashes.description import Rank, rank_of
from qfuzz.crashes.export import with_fresh_script, write_script
from qfuzz.crashes.finding import Finding, Outcome
from qfuzz.crashes.triage.bisect import Bisection
from qfuzz.crashes.triage.replay import Replayed, replay
from qfuzz.oracles.verdict import Kind
from qfuzz.program.errors import UsageError
from qfuzz.store.database import Store
from qfuzz.store.records import find_record
from qfuzz.targets.registry import compiler_class, compiler_names
from qfuzz.targets.request import TargetRequest, open_target
from qfuzz.targets.target import Target

OLDER_RELEASES = {
    "qiskit": "1.3.0 2.0.0 2.4.0 2.5.0",
    "tket": "1.31.1 2.9.1",
    "cirq": "1.4.1 1.6.1",
    "pennylane": "0.41.1",
}
MARK = "<!-- tools/known_bugs.py writes the rest of this page. -->\n"
ARGUABLE = KNOWN.with_name("arguable.toml")
TIMEOUT = 30.0
Targets = Annotated[
    list[str] | None, typer.Option("--target", help="NAME@PYTHON, for a release that is not to be fetched.")
]
app = typer.Typer(help=__doc__, add_completion=False, pretty_exceptions_enable=False)


class Releases(contextlib.ExitStack):
    """Opens each release once, from the targets that were named or else from the cache."""

    def __init__(self, named: list[str] | None) -> None:
        super().__init__()
        targets = (self.enter_context(open_target(TargetRequest(text))) for text in named or ())
        self._open = {f"{target.compiler.name}=={target.version}": target for target in targets}

    def target(self, compiler: str, version: str) -> Target:
        if (text := f"{compiler}=={version}") not in self._open:
            self._open[text] = self.enter_context(open_target(TargetRequest(text)))
        return self._open[text]


def script_path(entry: Entry) -> Path:
    """A script keeps its name when its bug's title changes."""
    folder, identity = KNOWN.parent / entry.finding.compiler, entry.finding.id
    words = re.findall("[a-z0-9]+", entry.note.lower())[:5]
    return next(folder.glob(f"*-{identity}.py"), folder / f"{'-'.join(words)}-{identity}.py")


def proved_script(finding: Finding, releases: Releases, warm: bool = False) -> str:
    """Written from the case, and run on the release that the bug was seen in; if `warm`, only in a host."""
    target = releases.target(finding.compiler, finding.version)
    finding = with_fresh_script(target, replace(finding, script=""), TIMEOUT)
    if warm and finding.outcome is Outcome.CONFIRMED:
        return finding.script
    with tempfile.TemporaryDirectory() as empty:
        finding, run = write_script(finding, target.compiler, target.python, Path(empty, "repro.py"), TIMEOUT)
    if run.status != 1:
        raise UsageError(f"the script of {finding.id} does not show the bug (exit status {run.status}):\n{run.printed}")
    return finding.script


def entry_for(finding: Finding, baseline: Baseline, releases: Releases) -> Entry:
    """With the range of releases, out of the older ones and those that the list is kept for, in which it fails."""
    builds = baseline.accepted_on(finding.compiler)
    versions = {
        *OLDER_RELEASES.get(finding.compiler, "").split(),
        *(build.version for build in builds),
        finding.version,
    }

    def test(version: str) -> Replayed:
        result = replay(releases.target(finding.compiler, version), finding, TIMEOUT).result
        print(f"{finding.id} on {finding.compiler} {version}: {result}")
        return result

    for span in Bisection(sorted(versions, key=Version), test).every_range():
        entry = Entry(finding, f">={span.first}" + (f",<{span.fixed}" if span.fixed else ""))
        if entry.covers(finding.version):
            return replace(entry, accepted_on=tuple(build for build in builds if entry.covers(build.version)))
    raise UsageError(f"{finding.id} does not fail on {finding.compiler} {finding.version}")


def arguable(baseline: Baseline) -> dict[str, str]:
    """Why each of these bugs may be none. A bug is arguable only if the id that leads it is."""
    reasons = tomllib.loads(ARGUABLE.read_text())
    return {name: reason for reason, names in reasons.items() for name in names if name in baseline.entries}


def counted_bugs(baseline: Baseline) -> list[Entry]:
    doubts = arguable(baseline)
    bugs = (entry for name, entry in baseline.entries.items() if not entry.duplicate_of and name not in doubts)
    return [entry for entry in bugs if entry.finding.kind is not Kind.QUALITY]


def weaknesses(baseline: Baseline) -> list[Entry]:
    """Missed optimisations and slow growth, which break no promise."""
    return [entry for entry in baseline.entries.values() if entry.finding.kind is Kind.QUALITY]


def _row(entry: Entry, remark: str) -> str:
    title = re.sub(r"[][*|<`\\]", r"\\\g<0>", entry.note)
    since = entry.versions.removeprefix(">=").replace(",<", ", fixed in ")
    upstream = f"[report]({entry.link})" if entry.link else "none known"
    link = f"[{title}]({script_path(entry).relative_to(KNOWN.parent)})"
    return f"| {link} | {entry.finding.kind} | {remark} | {since} | {upstream} |\n"


def _order(entry: Entry) -> tuple[object, ...]:
    return list(Rank).index(rank_of(entry.finding)), list(Kind).index(entry.finding.kind), entry.note.lower()


def readme() -> str:
    text, baseline = KNOWN.with_name("README.md").read_text().partition(MARK)[0] + MARK, read_baseline(KNOWN)
    bugs, doubts = sorted(counted_bugs(baseline), key=_order), arguable(baseline)
    doubted = [baseline.entries[name] for name in doubts if not baseline.entries[name].duplicate_of]
    text += f"\n| Compiler | {' | '.join(f'`{rank}`' for rank in Rank)} | Bugs | Arguable |\n|---|{'--:|' * 5}\n"
    listed = [name for name in compiler_names() if baseline.of(name)]
    for names in (*([name] for name in listed), listed):
        ranks = [rank_of(entry.finding) for entry in bugs if entry.finding.compiler in names]
        counts = *map(ranks.count, Rank), len(ranks), sum(entry.finding.compiler in names for entry in doubted)
        text += f"| {'All' if names[1:] else compiler_class(names[0]).title} | {' | '.join(map(str, counts))} |\n"
    head = "\n## {}\n\n| Bug | Kind | {} | Since | Upstream |\n|---|---|---|---|---|\n"
    for name in listed:
        text += head.format(compiler_class(name).title, "Rank")
        text += "".join(_row(entry, rank_of(entry.finding)) for entry in bugs if entry.finding.compiler == name)
    text += head.format("Arguable", "Why") + "".join(_row(entry, doubts[entry.finding.id]) for entry in doubted)
    weak = [(entry, compiler_class(entry.finding.compiler).title) for entry in weaknesses(baseline)]
    rows = (_row(*pair) for pair in sorted(weak, key=lambda pair: (pair[1], pair[0].note)) if not pair[0].duplicate_of)
    return text + head.format("Quality", "Compiler").replace("Bug", "Weakness") + "".join(rows)


@app.command("list")
def write_list() -> None:
    """Write the README's list from the baseline."""
    KNOWN.with_name("README.md").write_text(readme())


@app.command()
def script(
    ids: Annotated[list[str] | None, typer.Argument()] = None,
    target: Targets = None,
    warm: Annotated[
        bool, typer.Option(help="Run them in a host, not a process each, and take hangs on trust.")
    ] = False,
) -> None:
    """Write these bugs' scripts, or all, from their entries. A script that does not show its bug is not written."""
    bugs = {name: entry for name, entry in read_baseline(KNOWN).entries.items() if not entry.duplicate_of}
    if unknown := sorted(set(ids or ()) - bugs.keys()):
        raise UsageError(f"no listed bug has the id {unknown[0]}")
    failed = []
    with Releases(target) as releases:
        for name in ids or bugs:
            try:
                script_path(bugs[name]).write_text(proved_script(bugs[name].finding, releases, warm))
                print("wrote", script_path(bugs[name]))
            except UsageError as error:
                failed.append(name)
                print(error)
    if failed:
        raise UsageError(f"these scripts were left as they were: {' '.join(failed)}")


@app.command()
def add(
    ids: list[str],
    out: Path = Path("qfuzz-out"),
    title: Annotated[str, typer.Option(help="The new bug's title. The first id is the bug, the rest its forms.")] = "",
    duplicate_of: Annotated[str, typer.Option(help="The listed bug of which all these are further forms.")] = "",
    link: str = "",
    target: Targets = None,
) -> None:
    """List findings of the campaign in --out, once their scripts have shown them."""
    before = read_baseline(KNOWN)
    if bool(title) == bool(duplicate_of):
        raise UsageError("give either --title or --duplicate-of")
    if duplicate_of and (duplicate_of not in before.entries or before.entries[duplicate_of].duplicate_of):
        raise UsageError(f"no listed bug has the id {duplicate_of}")
    with Store(out) as store:
        records = [find_record(store, name) for name in ids]
    for record in records:
        if record.finding.id in before.entries or not record.is_triaged:
            raise UsageError(f"{record.finding.id} is {'listed already' if record.is_triaged else 'not triaged yet'}")
    findings = [record.finding for record in records]
    with Releases(target) as releases:
        scripts = [proved_script(finding, releases) for finding in findings]
        entries = [entry_for(finding, before, releases) for finding in findings]
    entries = [replace(entry, duplicate_of=duplicate_of or findings[0].id) for entry in entries]
    if title:
        entries[0] = replace(entries[0], duplicate_of="", note=title, link=link)
        script_path(entries[0]).write_text(scripts[0])
    amend_baseline(KNOWN, before, Baseline(before.entries | {entry.finding.id: entry for entry in entries}))
    write_list()


if __name__ == "__main__":
    try:
        app()
    except UsageError as error:
        raise SystemExit(str(error)) from None
