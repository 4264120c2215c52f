"""The CPU time until a run prints its first checks on a new machine, with no probes cached and no kernel compiled.

python benchmarks/first.py [OPTION...]

The options go to `qfuzz run`.
"""

from __future__ import annotations

import os
import re
import subprocess
import sys
import tempfile

import psutil
from campaigns import command


def cpu_until_first_checks(cache: str, options: list[str]) -> float:
    environment = {**os.environ, "NUMBA_CACHE_DIR": f"{cache}/numba", "QFUZZ_CACHE": f"{cache}/qfuzz"}
    with tempfile.TemporaryDirectory() as out:
        arguments = command("run", "--jobs", 1, "--seed", 1, "--out", out, *options)
        with subprocess.Popen(arguments, env=environment, stdout=subprocess.PIPE, text=True) as run:
            next(line for line in run.stdout if re.search(r"\| [1-9][\d,]* checks", line))
            family = [psutil.Process(run.pid), *psutil.Process(run.pid).children(recursive=True)]
            seconds = sum(sum(process.cpu_times()[:4]) for process in family)
            run.terminate()
            run.communicate()
    return seconds


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for label in ("first run", "second run"):
            print(f"{label}: {cpu_until_first_checks(folder, sys.argv[1:]):.1f} CPU seconds")
