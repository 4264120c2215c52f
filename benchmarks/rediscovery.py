"""How many bugs that upstream has fixed the default campaign finds again, and how soon.

python benchmarks/rediscovery.py FOLDER [CPU_MINUTES [RELEASE...]]

Each release gets a campaign of one worker in FOLDER, unless it has one. A bug of fixed_bugs.csv is rediscovered when a
finding fails on the buggy release, passes on the one that fixed it, and blames its component or one that calls it.
A finding counts for one bug, and only a wrong result counts for a miscompilation. That rule may credit another bug
of the same pass, so a finding is also *pinned* where it still fails on the last release before the fix.
"""

from __future__ import annotations

import itertools
import statistics
import sys
from pathlib import Path

from campaigns import describe, run_for
from fixed_bugs import BUGS, RELEASES, Bug

from qfuzz.crashes.triage.replay import Replayed, replay
from qfuzz.oracles.verdict import Kind
from qfuzz.store.records import Record
from qfuzz.targets.request import TargetRequest, open_target

ERRORS = {Kind.CRASH, Kind.UNEXPECTED_REFUSAL}
# The same fault shows in several ways: a broken output may raise when it is read, for example.
SHOWS_AS = {
    "crash": {Kind.INVALID_OUTPUT, *ERRORS},
    "miscompile": {Kind.MISCOMPILE},
    "global-phase": {Kind.GLOBAL_PHASE, Kind.INVALID_OUTPUT},
    "roundtrip": {Kind.ROUNDTRIP, Kind.INVALID_OUTPUT, *ERRORS},
    "invalid-output": {Kind.INVALID_OUTPUT, Kind.ROUNDTRIP, Kind.MISCOMPILE, *ERRORS},
}


def blames(record: Record, bug: Bug) -> bool:
    finding = record.finding
    is_there = f"{finding.compiler}=={finding.version}" in bug.releases
    return is_there and finding.component.replace(" ", "_") in bug.names and finding.kind in SHOWS_AS[bug.kind]


def replayed_as(result: Replayed, release: str, candidates: dict[Bug, list[Record]]) -> dict[Bug, list[Record]]:
    """Those of the candidates that have this result on the release."""
    if not any(candidates.values()):
        return candidates
    with open_target(TargetRequest(release)) as target:
        return {
            bug: [record for record in records if replay(target, record.finding, 5).result is result]
            for bug, records in candidates.items()
        }


def match(bugs: list[Bug], records: list[Record]) -> dict[Bug, tuple[Record, bool]]:
    """Each rediscovered bug's finding, and whether that is pinned. Pinned findings choose first."""
    pairs = []
    for (last, fix), group in itertools.groupby(bugs, lambda bug: (bug.last, bug.fix)):
        blaming = {bug: [record for record in records if blames(record, bug)] for bug in group}
        fixed = replayed_as(Replayed.FIXED, fix, blaming)
        pinned = replayed_as(Replayed.STILL_FAILS, last, fixed)
        pairs += [(bug, record, record in pinned[bug]) for bug in fixed for record in fixed[bug]]
    pairs.sort(key=lambda pair: (not pair[2], pair[1].finding.kind != pair[0].kind, pair[1].found_after))
    found: dict[Bug, tuple[Record, bool]] = {}
    for bug, record, is_pinned in pairs:
        if bug not in found and all(record.finding.id != taken.finding.id for taken, _ in found.values()):
            found[bug] = record, is_pinned
    return found


def main(folder: Path, minutes: float, releases: list[str]) -> None:
    records = []
    for release in releases:
        summary = run_for(folder / release, release, minutes)
        records += [record for record in summary.records if record.status in ("new", "flaky")]
        print(f"{release}: {describe(summary)}", flush=True)
    bugs = [bug for bug in BUGS if not set(bug.releases).isdisjoint(releases)]
    found = match(bugs, records)
    for bug in bugs:
        result = "missed"
        if bug in found:
            record, is_pinned = found[bug]
            finding = record.finding
            result = f"{finding.id} on {finding.version} after {record.found_after:.0f} s" + ", pinned" * is_pinned
        print(f"{result:40}{bug.kind:15}{bug.component} (fixed in {bug.fix}) {bug.link}")
    silent = {bug for bug in bugs if bug.kind == "miscompile"}
    for label, chosen in (("rediscovered", set(found)), ("pinned", {bug for bug in found if found[bug][1]})):
        print(f"{label}: {len(chosen)} of {len(bugs)} bugs, {len(chosen & silent)} of {len(silent)} miscompilations")
    if found:
        print(f"median time: {statistics.median(record.found_after for record, _ in found.values()):.0f} CPU seconds")


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]) if len(sys.argv) > 2 else 10, sys.argv[3:] or RELEASES)
