"""How much of a default campaign's CPU is spent inside the compiler, and where the rest goes.

python benchmarks/share.py FOLDER [CPU_MINUTES [TARGET...]]
"""

from __future__ import annotations

import sys
from pathlib import Path

from campaigns import describe, run_for

from qfuzz.oracles.verdict import Verdict
from qfuzz.store.database import Store
from qfuzz.store.tally import NO_TARGET, Counts, Tally, Version
from qfuzz.targets.request import TargetRequest, open_target

CHEAP = 0.003  # CPU seconds inside the compiler for each check
NOISE = {"noise and primitives", "noise models", "channels"}


def main(folder: Path, minutes: float, targets: list[str]) -> None:
    for name in targets:
        print(f"{name}: {describe(run_for(folder / name, name, minutes, baseline=None))}")
        with Store(folder / name) as store, open_target(TargetRequest(name)) as target:
            tally, subjects = Tally.load(store), target.compiler.subjects
            counts, cpu = tally.of[Version(target.compiler.name, target.version)], tally.of[NO_TARGET]

        def total(metric: str, names: set[str], counts: Counts = counts) -> float:
            return sum(counts.subject[subject][metric] for subject in names)

        checks = {subject: sum(total(verdict, {subject}) for verdict in Verdict) for subject in subjects}
        cheap = {subject for subject in subjects if total("compiler_seconds", {subject}) <= CHEAP * checks[subject]}
        groups = {"cheap": cheap, "costly": subjects.keys() - cheap, "noise": NOISE & subjects.keys()}
        for label, names in filter(lambda group: group[1], groups.items()):
            weight = sum(subjects[subject].share for subject in names) / sum(one.share for one in subjects.values())
            print(
                f"  {len(names)} {label} subjects: {weight:.0%} of the weights,"
                f" {total('seconds', names) / total('seconds', set(subjects)):.0%} of the subjects' time,"
                f" {sum(checks[subject] for subject in names) / sum(checks.values()):.0%} of the checks;"
                f" {total('compiler_seconds', names) / total('seconds', names):.0%} of their time inside the compiler"
            )
        for purpose in ("fuzz", "triage"):
            spent, inside = cpu.cpu[purpose], cpu.compilers[purpose]
            print(f"  {purpose}: {spent:.0f} CPU seconds, {inside:.0f} inside the compiler", flush=True)
        wide = run_for(folder / f"{name}-wide", name, minutes / 4, baseline=None, generators=("wide",))
        print(f"  wide programs alone: {describe(wide)}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]) if len(sys.argv) > 2 else 5, sys.argv[3:] or ["qiskit", "tket", "cirq"])
