"""Kills a campaign at random moments, and checks that it loses no announced finding and leaves no process behind.

python benchmarks/kills.py [KILLS]
"""

from __future__ import annotations

import contextlib
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from campaigns import command, totals


def still_running(processes: set[psutil.Process]) -> int:
    count = 0
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            count += process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return count


def watch(run: subprocess.Popen[str], seconds: float, family: set[psutil.Process]) -> None:
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        family.update(psutil.Process(run.pid).children(recursive=True))
        time.sleep(0.2)


def main(kills: int) -> None:
    rng, announced = random.Random(0), set[str]()
    lost = left_behind = programs = setbacks = 0
    with tempfile.TemporaryDirectory() as folder:
        arguments = ["run", "--target", "qiskit", "--baseline", "none", "--jobs", 1, "--out", Path(folder)]
        totals(*arguments, "--programs", 1)
        for _ in range(kills):
            family: set[psutil.Process] = set()
            with subprocess.Popen(command(*arguments), stdout=subprocess.PIPE, text=True) as run:
                watch(run, rng.uniform(0.3, 7), family)
                if rng.random() < 0.5:  # a worker goes first, and the coordinator a moment later
                    for worker in psutil.Process(run.pid).children():
                        worker.kill()
                    watch(run, rng.uniform(0, 1), family)
                run.kill()
                announced.update(re.findall(r"^found (\w+)", run.communicate()[0], re.MULTILINE))
            psutil.wait_procs(family, timeout=5)
            left_behind += still_running(family)
            status = totals("status", "--out", folder)
            lost = max(lost, len(announced - {finding["id"] for finding in status["findings"]}))
            setbacks += status["programs"] < programs
            programs = status["programs"]
    print(f"{kills} kills: {len(announced)} findings announced, {lost} lost; {left_behind} processes left behind")
    print(f"{programs} programs in the end; the count fell {setbacks} times")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 30)
