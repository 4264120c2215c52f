"""How checks grow with workers, what the coordinator costs, and how `status` and `report` grow with a campaign.

python benchmarks/scaling.py workers [SECONDS]
python benchmarks/scaling.py views FOLDER
"""

from __future__ import annotations

import json
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from campaigns import command

from qfuzz.campaign.coordinator import Campaign
from qfuzz.campaign.events import Event, Progress
from qfuzz.campaign.options import RunOptions
from qfuzz.store.database import Store

WARM_UP = 15


def steady_state(workers: int, seconds: float) -> tuple[float, float, float]:
    """Checks a second, and the coordinator's CPU for each check and each second, after the warm-up."""
    samples: list[tuple[float, int, float]] = []

    def listen(event: Event) -> None:
        if (
            isinstance(event, Progress)
            and WARM_UP < event.elapsed < WARM_UP + seconds
            and event.elapsed > len(samples) + WARM_UP
        ):
            samples.append((event.elapsed, sum(event.tally.verdicts().values()), time.process_time()))

    with tempfile.TemporaryDirectory() as folder:
        # Presets and one generator keep the mix of work the same in both runs.
        options = RunOptions(
            Path(folder), ("qiskit",), ("preset",), ("peephole",), WARM_UP + seconds + 5, seed=1, jobs=workers
        )
        Campaign(options, listen).run()
    elapsed, checks, cpu = (last - first for first, last in zip(samples[0], samples[-1], strict=True))
    return checks / elapsed, cpu / checks, cpu / elapsed


def compare_workers(seconds: float) -> None:
    rates = []
    for workers in (1, 2):
        rate, per_check, load = steady_state(workers, seconds)
        rates.append(rate)
        print(f"{workers}: {rate:.0f} checks/s; coordinator {per_check * 1e6:.0f} µs a check, {load:.1%} of a core")
    print(f"two workers make {rates[1] / rates[0]:.2f} times the checks of one")


def enlarged(folder: Path, copy: Path, factor: int) -> None:
    """The campaign with its findings and counters repeated under other names."""
    shutil.copytree(folder, copy)
    with Store(copy) as store, store.transaction():
        findings, counts = store.execute("SELECT * FROM findings"), store.execute("SELECT * FROM counts")
        for number in range(1, factor):
            for row in findings:
                identity = f"{number}{row['id']}"
                values = {**dict(row), "id": identity, "data": json.dumps({**json.loads(row["data"]), "id": identity})}
                store.execute(f"INSERT INTO findings VALUES ({', '.join('?' * len(values))})", *values.values())
            rows = [(row[0], f"{row[1]}.{number}", *row[2:]) for row in counts if row[0]]
            store.execute_many("INSERT INTO counts VALUES (?, ?, ?, ?, ?, ?)", rows)


def cpu_of(*arguments: object) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command(*arguments), stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compare_views(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        sizes = [Path(scratch, str(factor)) for factor in (1, 10)]
        for copy in sizes:
            enlarged(folder, copy, int(copy.name))
        for view in ("status", "report"):
            usual, large = (cpu_of(view, "--out", copy) for copy in sizes)
            print(f"{view}: {usual:.2f} s, and {large:.2f} s at ten times the size ({large / usual:.1f} times)")


if __name__ == "__main__":
    if sys.argv[1] == "views":
        compare_views(Path(sys.argv[2]))
    else:
        compare_workers(float(sys.argv[2]) if len(sys.argv) > 2 else 40)
