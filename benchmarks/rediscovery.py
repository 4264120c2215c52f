"""How many reported bugs the default campaign finds again, and how soon.

python benchmarks/rediscovery.py FOLDER [--minutes 10] [--release RELEASE...] [--score] [--pinned]

Each release gets a campaign of one worker in FOLDER, unless it has one. `--score` runs none, and takes every campaign
that FOLDER holds. A bug of fixed_bugs.csv is rediscovered when a finding fails on the buggy release, passes on the one
that fixed it, and blames its component or one that calls it. A finding counts for one bug, and only a wrong result
counts for a miscompilation. That rule may credit another bug of the same pass, so `--pinned` also asks whether the
finding still fails on the last release before the fix.

A bug of further_bugs.csv may have no fix yet. So its finding's case must also match the row's pattern, and is printed.
A release is installed only where a finding is to be replayed on it, and FOLDER keeps the results of those replays.
"""

from __future__ import annotations

import argparse
import contextlib
import itertools
import json
import re
import statistics
from pathlib import Path

from campaigns import describe, run_for
from fixed_bugs import BUGS, FURTHER_BUGS, FURTHER_RELEASES, RELEASES, Bug

from qfuzz.campaign.summary import Summary, summarise
from qfuzz.crashes.bucket import short_hash
from qfuzz.crashes.description import title_of
from qfuzz.crashes.triage.replay import Replayed, replay
from qfuzz.oracles.verdict import Kind
from qfuzz.store.database import Store
from qfuzz.store.records import Record
from qfuzz.targets.request import TargetRequest, open_target
from qfuzz.targets.settings import encode_case

ERRORS = {Kind.CRASH, Kind.UNEXPECTED_REFUSAL}
# The same fault shows in several ways: a broken output may raise when it is read, for example.
SHOWS_AS = {
    "crash": {Kind.INVALID_OUTPUT, *ERRORS},
    "miscompile": {Kind.MISCOMPILE},
    "global-phase": {Kind.GLOBAL_PHASE, Kind.INVALID_OUTPUT},
    "roundtrip": {Kind.ROUNDTRIP, Kind.INVALID_OUTPUT, *ERRORS},
    "invalid-output": {Kind.INVALID_OUTPUT, Kind.ROUNDTRIP, Kind.MISCOMPILE, *ERRORS},
    "wrong-value": {Kind.WRONG_VALUE},
    "quality": {Kind.QUALITY},
}
Candidates = dict[Bug, list[Record]]
Found = dict[Bug, tuple[Record, bool]]  # each bug's finding, and whether that is pinned


def blames(record: Record, bug: Bug) -> bool:
    """A further bug's class stands for its methods too."""
    finding, name = record.finding, record.finding.component.replace(" ", "_")
    is_there = f"{finding.compiler}=={finding.version}" in bug.releases
    is_named = name in bug.names or (bool(bug.case_shows) and name.partition(".")[0] in bug.names)
    size, settings = f"{finding.case.program.num_qubits} qubits", finding.case.settings.describe()
    text = "\n".join([size, finding.judgement.message, settings, finding.code, finding.script])
    return is_there and is_named and finding.kind in SHOWS_AS[bug.kind] and bool(re.search(bug.case_shows, text, re.S))


def replayed_as(result: Replayed, release: str, candidates: Candidates, memory: Path) -> Candidates:
    """Those of the candidates that have this result on the release."""
    known, target = json.loads(memory.read_text()) if memory.exists() else {}, None

    def key(record: Record) -> str:
        return f"{release} {record.finding.id} {short_hash(json.dumps(encode_case(record.finding.case)))}"

    with contextlib.ExitStack() as stack:
        for record in itertools.chain(*candidates.values()):
            if key(record) not in known:
                target = target or stack.enter_context(open_target(TargetRequest(release)))
                known[key(record)] = replay(target, record.finding, 5).result
    memory.write_text(json.dumps(known, indent=0))
    return {bug: [record for record in records if known[key(record)] == result] for bug, records in candidates.items()}


def match(bugs: list[Bug], records: list[Record], memory: Path, pins: bool) -> Found:
    """Pinned findings choose first."""
    pairs = []
    for (last, fix), group in itertools.groupby(bugs, lambda bug: (bug.last, bug.fix)):
        blaming = {bug: [record for record in records if blames(record, bug)] for bug in group}
        fixed = replayed_as(Replayed.FIXED, fix, blaming, memory) if fix else blaming
        pinned = replayed_as(Replayed.STILL_FAILS, last, fixed, memory) if pins else {}
        pairs += [(bug, record, record in pinned.get(bug, ())) for bug in fixed for record in fixed[bug]]
    pairs.sort(key=lambda pair: (not pair[2], pair[1].finding.kind != pair[0].kind, pair[1].found_after))
    found: Found = {}
    for bug, record, is_pinned in pairs:
        if bug not in found and all(record.finding.id != taken.finding.id for taken, _ in found.values()):
            found[bug] = record, is_pinned
    return found


def report(label: str, bugs: list[Bug], found: Found) -> None:
    for bug in bugs:
        result, shown = "missed", ""
        if bug in found:
            record, is_pinned = found[bug]
            finding = record.finding
            result = f"{finding.id} on {finding.version} after {record.found_after:.0f} s" + ", pinned" * is_pinned
            shown = f"\n    {title_of(finding)}" * bool(bug.case_shows)
        print(f"{result:40}{bug.kind:15}{bug.component} (fixed in {bug.fix or 'no release'}) {bug.link}{shown}")
    silent, pinned = {bug for bug in bugs if bug.kind == "miscompile"}, {bug for bug in found if found[bug][1]}
    for name, chosen in [(label, set(found)), *[("pinned", pinned)] * bool(pinned)]:
        print(f"{name}: {len(chosen)} of {len(bugs)} bugs, {len(chosen & silent)} of {len(silent)} miscompilations")
    if found:
        print(f"median time: {statistics.median(record.found_after for record, _ in found.values()):.0f} CPU seconds")


def stored(database: Path) -> Summary:
    with Store(database.parent) as store:
        return summarise(store)


def main(folder: Path, minutes: float, release: list[str], score: bool, pinned: bool) -> None:
    campaigns = (run_for(folder / name, name, minutes) for name in release)
    records, met = [], set()
    for summary in map(stored, sorted(folder.glob("*/campaign.db"))) if score else campaigns:
        met.update(names := ["==".join(version) for version in summary.tally.versions])
        records += [record for record in summary.records if record.is_triaged]
        left = sum(record.status == "untriaged" for record in summary.records)
        print(f"{', '.join(names)}: {describe(summary)}; {left} left untriaged", flush=True)
    for label, table, pins in (("rediscovered", BUGS, pinned), ("further bugs found", FURTHER_BUGS, False)):
        bugs = [bug for bug in table if not met.isdisjoint(bug.releases)]
        report(label, bugs, match(bugs, records, folder / "replays.json", pins))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--release", nargs="+", default=[*RELEASES, *FURTHER_RELEASES])
    parser.add_argument("--score", action="store_true")
    parser.add_argument("--pinned", action="store_true")
    main(**vars(parser.parse_args()))
