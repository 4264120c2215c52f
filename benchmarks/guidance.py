"""Whether guidance finds more: the same campaign with and without it, over several seeds.

python benchmarks/guidance.py FOLDER TARGET CPU_MINUTES SEED...
"""

from __future__ import annotations

import statistics
import sys
from pathlib import Path

from campaigns import run_for

from qfuzz.oracles.verdict import ADVISORY


def main(folder: Path, target: str, minutes: float, seeds: list[int]) -> None:
    counts: dict[str, list[int]] = {"guided": [], "unguided": []}
    for seed in seeds:
        for mode, found in counts.items():
            summary = run_for(folder / f"{target}-{mode}-{seed}", target, minutes, seed=seed, guided=mode == "guided")
            found.append(sum(one.status == "new" and one.finding.kind not in ADVISORY for one in summary.records))
            totals, changed = summary.as_json(), sum(row.changed for row in summary.tally.combined().subject.values())
            cpu = totals["cpu_seconds"]
            print(
                f"seed {seed} {mode:9} {found[-1]} findings; {totals['checks']:,} checks, {changed:,.0f} of which"
                f" changed the circuit; {cpu['compilers'] / (cpu['total'] - cpu['start']):.0%} inside the compiler",
                flush=True,
            )
    print(", ".join(f"{mode} {statistics.mean(found):.1f}" for mode, found in counts.items()))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], float(sys.argv[3]), list(map(int, sys.argv[4:])))
