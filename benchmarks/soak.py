"""Runs the default campaign with one worker, and compares its last ten minutes with minutes 10 to 20.

python benchmarks/soak.py FOLDER [MINUTES]
"""

from __future__ import annotations

import contextlib
import statistics
import subprocess
import sys
import time
from pathlib import Path

import psutil
from campaigns import command, totals


def megabytes(processes: list[psutil.Process]) -> float:
    """Pages that forked hosts share count once, where the system can tell."""
    total = 0
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            memory = process.memory_full_info()
            total += getattr(memory, "pss", memory.rss)
    return total / 1e6


def main(folder: Path, minutes: int) -> None:
    memory: list[list[float]] = []
    marks = [(0, 0.0)]
    arguments = ["run", "--jobs", 1, "--time", f"{minutes * 60 + 30}s", "--out", folder]
    start = time.monotonic()
    with subprocess.Popen(command(*arguments), stdout=subprocess.DEVNULL) as run:
        coordinator = psutil.Process(run.pid)
        for minute in range(1, minutes + 1):
            memory.append([])
            while time.monotonic() < start + 60 * minute:
                memory[-1].append(megabytes(coordinator.children(recursive=True)))
                time.sleep(3)
            status = totals("status", "--out", folder)
            marks.append((status["checks"], status["cpu_seconds"]["total"]))
            print(
                f"minute {minute}: {marks[-1][0]:,} checks, {marks[-1][1]:.0f} CPU s, worker and hosts"
                f" {max(memory[-1]):.0f} MB, worker {megabytes(coordinator.children()):.0f} MB,"
                f" coordinator {megabytes([coordinator]):.0f} MB",
                flush=True,
            )
    for first in (10, minutes - 10):
        checks, seconds = (marks[first + 10][index] - marks[first][index] for index in (0, 1))
        mean = statistics.mean(sample for samples in memory[first : first + 10] for sample in samples)
        print(f"minutes {first}-{first + 10}: {checks / seconds:.0f} checks a CPU second, {mean:.0f} MB")
    size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    print(f"most memory {max(map(max, memory)):.0f} MB; folder {size / 1e6:.1f} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 60)
