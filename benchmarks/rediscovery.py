"""How many bugs that upstream has fixed the default campaign finds again, and how soon.

python benchmarks/rediscovery.py FOLDER [CPU_MINUTES [RELEASE...]]

Each release gets a campaign of one worker in FOLDER, unless it has one. A bug of fixed_bugs.csv is rediscovered when a
finding fails on the buggy release, passes on the one that fixed it, and blames its component or one that calls it.
A finding counts for one bug, and an error never counts for a wrong result.
"""

from __future__ import annotations

import itertools
import sys
from pathlib import Path

from campaigns import run_for
from fixed_bugs import BUGS, RELEASES, Bug

from qfuzz.campaign.records import Record
from qfuzz.crashes.replay import Replayed, replay
from qfuzz.oracles.verdict import Kind
from qfuzz.targets.request import TargetRequest, open_target

ERRORS = {Kind.CRASH, Kind.UNEXPECTED_REFUSAL}
# The same fault shows in several ways: a broken output may raise when it is read, for example.
SHOWS_AS = {
    "crash": ERRORS,
    "miscompile": {Kind.MISCOMPILE, Kind.INVALID_OUTPUT},
    "global-phase": {Kind.GLOBAL_PHASE, Kind.INVALID_OUTPUT},
    "roundtrip": {Kind.ROUNDTRIP, Kind.INVALID_OUTPUT, *ERRORS},
    "invalid-output": {Kind.INVALID_OUTPUT, Kind.ROUNDTRIP, Kind.MISCOMPILE, *ERRORS},
}


def blames(record: Record, bug: Bug) -> bool:
    finding = record.finding
    is_there = f"{finding.compiler}=={finding.version}" in bug.releases
    return is_there and finding.component.replace(" ", "_") in bug.names and finding.kind in SHOWS_AS[bug.kind]


def main(folder: Path, minutes: float, releases: list[str]) -> None:
    records = []
    for release in releases:
        summary = run_for(folder / release, release, minutes)
        records += [record for record in summary.records if record.status in ("new", "flaky")]
        totals = summary.as_json()
        cpu = totals["cpu_seconds"]
        print(
            f"{release}: {totals['checks']:,} checks and {len(totals['findings'])} findings in {cpu['total']:.0f} CPU"
            f" seconds, {cpu['compilers'] / (cpu['total'] - cpu['start']):.0%} of them inside the compiler",
            flush=True,
        )
    within = [bug for bug in BUGS if not set(bug.releases).isdisjoint(releases)]
    used: set[str] = set()
    found = []
    for fix, group in itertools.groupby(within, lambda bug: bug.fix):
        bugs = list(group)
        fixed = [record for record in records if any(blames(record, bug) for bug in bugs)]
        if fixed:
            with open_target(TargetRequest(fix)) as target:
                fixed = [record for record in fixed if replay(target, record.finding, 5).result is Replayed.FIXED]
        for bug in bugs:
            matches = [record for record in fixed if blames(record, bug) and record.finding.id not in used]
            best = min(matches, key=lambda record: (record.finding.kind != bug.kind, record.found_after), default=None)
            if best is not None:
                used.add(best.finding.id)
                found.append(bug)
            result = "missed" if best is None else f"{best.finding.id} after {best.found_after:.0f} s"
            print(f"{result:24}{bug.kind:15}{bug.component} (fixed in {fix}) {bug.link}", flush=True)
    silent = [sum(bug.kind == "miscompile" for bug in bugs) for bugs in (found, within)]
    print(f"{len(found)} of {len(within)} bugs, and {silent[0]} of their {silent[1]} miscompilations")


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]) if len(sys.argv) > 2 else 10, sys.argv[3:] or RELEASES)
