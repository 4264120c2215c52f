"""How many bugs that upstream has fixed the default campaign finds again, and how soon.

python benchmarks/rediscovery.py FOLDER [MINUTES [RELEASE...]]

Each release gets a campaign of one worker in FOLDER, unless it has one. A bug of fixed_bugs.csv is rediscovered when a
finding fails on the buggy release, passes on the one that fixed it, and blames its component or one that calls it.
A finding counts for one bug.
"""

from __future__ import annotations

import csv
import re
import sys
from collections import defaultdict
from pathlib import Path

from campaigns import totals

from qfuzz.campaign.records import Record, load_records
from qfuzz.campaign.store import Store
from qfuzz.crashes.replay import Replayed, replay
from qfuzz.targets.request import TargetRequest, open_target

with open(Path(__file__).with_name("fixed_bugs.csv"), encoding="utf-8") as table:
    BUGS = list(csv.DictReader(table))
RELEASES = sorted({f"{bug['compiler']}=={release}" for bug in BUGS for release in bug["releases"].split()})


def blames(record: Record, bug: dict[str, str]) -> bool:
    finding = record.finding
    on_release = finding.compiler == bug["compiler"] and finding.version in bug["releases"].split()
    names = re.findall(r"[\w.]+", f"{bug['component']} {bug['also_blamed_as']}")
    # The table names the class or the function, and a finding the call that a user makes.
    calls = {"qasm3.Exporter": "qasm3.dumps", "qpy.load": "qpy.dump", "CircuitData": "assign_parameters"}
    return on_release and any(
        calls.get(name, name) in (finding.component, *finding.component.split(".")) for name in names
    )


def main(folder: Path, minutes: int, releases: list[str]) -> None:
    records = []
    for release in releases:
        if not (folder / release).exists():
            totals(
                "run",
                "--target",
                release,
                "--baseline",
                "none",
                "--jobs",
                1,
                "--time",
                f"{minutes}m",
                "--out",
                folder / release,
            )
        with Store(folder / release) as store:
            records += [record for record in load_records(store) if record.status in ("new", "flaky")]
    within = [bug for bug in BUGS if any(f"{bug['compiler']}=={one}" in releases for one in bug["releases"].split())]
    by_fix = defaultdict(list)
    for bug in within:
        by_fix[f"{bug['compiler']}=={bug['fixed_in']}"].append(bug)
    used: set[str] = set()
    found = []
    for fix, bugs in sorted(by_fix.items(), key=lambda item: [int(part) for part in re.findall(r"\d+", item[0])]):
        suspects = [record for record in records if any(blames(record, bug) for bug in bugs)]
        fixed = []
        if suspects:
            with open_target(TargetRequest(fix)) as target:
                fixed = [record for record in suspects if replay(target, record.finding, 5).result is Replayed.FIXED]
        for bug in bugs:
            matches = [record for record in fixed if blames(record, bug) and record.finding.id not in used]
            best = min(
                matches, key=lambda record: (record.finding.kind != bug["kind"], record.found_after), default=None
            )
            if best is not None:
                used.add(best.finding.id)
                found.append(bug)
            result = "missed" if best is None else f"{best.finding.id} after {best.found_after:.0f} s"
            print(f"{result:24}{bug['kind']:15}{bug['component']} (fixed in {fix})", flush=True)
    silent = [sum(bug["kind"] == "miscompile" for bug in bugs) for bugs in (found, within)]
    print(f"{len(found)} of {len(within)} bugs, and {silent[0]} of their {silent[1]} miscompilations")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 10, sys.argv[3:] or RELEASES)
