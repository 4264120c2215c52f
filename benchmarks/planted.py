"""Plants one-line faults in copies of the installed Qiskit and Cirq, and counts those that turn a default job red.

python benchmarks/planted.py FOLDER --pass | --changed | --comment RUNS | --verify  [--only NAME...] [OPTION...]

Further options go to `qfuzz run`. FOLDER keeps each result as it comes, so the same command goes on where it stopped.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import re
import runpy
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from campaigns import command
from copies import Change, Fault, load_faults, make_copy

from qfuzz.crashes.baseline import choose_baseline
from qfuzz.crashes.finding import Finding
from qfuzz.crashes.triage.replay import Replayed, replay
from qfuzz.store.database import Store
from qfuzz.store.records import find_record
from qfuzz.targets.request import TargetRequest, open_target
from qfuzz.targets.target import Target

LIMIT = 10.0  # CPU seconds for one replay
FAILING_LINE = re.compile(r"found \w+ +new +(?!quality)")
COMMENTS = (
    Change("qiskit/transpiler/passes/optimization/light_cone.py", "# This code is part of", "# This file is part of"),
    Change("cirq/transformers/eject_z.py", "# Copyright", "# (c) Copyright"),
)


@dataclass(frozen=True)
class Result:
    """`is_right` says that the job was red for the fault, or green where only a comment changed."""

    is_right: bool
    status: int
    cpu_seconds: float
    detail: str


def run_job(folder: Path, arguments: Sequence[object], *, stop_early: bool) -> tuple[int, Any, bool]:
    """The exit status, the totals, and whether the run was stopped at a failing finding."""
    shutil.rmtree(folder / "out", ignore_errors=True)
    line, is_stopped = command("run", "--jobs", 1, "--out", folder / "out", "--json", *arguments), False
    with (
        open(folder / "totals.json", "w") as totals,
        open(folder / "log.txt", "w", buffering=1) as log,
        subprocess.Popen(line, stdout=totals, stderr=subprocess.PIPE, text=True) as job,
    ):
        for said in job.stderr or ():
            log.write(said)
            if stop_early and not is_stopped and FAILING_LINE.match(said):
                job.send_signal(signal.SIGINT)
                is_stopped = True
    if not (printed := (folder / "totals.json").read_text()):
        sys.exit((folder / "log.txt").read_text())
    return job.returncode, json.loads(printed), is_stopped


def failing(totals: Any) -> list[Any]:
    found = [one for one in totals["findings"] if one["status"] not in ("known", "fixed") and one["kind"] != "quality"]
    return sorted(found, key=lambda one: (one["status"] != "new", one["found_after_cpu_seconds"]))


def outputs(target: Target, finding: Finding) -> set[bytes]:
    program, seen = finding.case.program, set()
    for _ in range(3):
        target.host.refresh()
        seen |= {
            reply.text for reply in target.run(program, [target.compiler.recipe(program, finding.case.settings)], LIMIT)
        }
    return seen


def is_caused(finding: Finding, fault: Fault, python: Path) -> bool:
    """Whether the release passes the finding's case, or steadily gives an output that the faulty copy does not."""
    with open_target(TargetRequest(fault.compiler)) as release:
        if replay(release, finding, LIMIT).result is Replayed.FIXED:
            return True
        before = outputs(release, finding)
    with open_target(TargetRequest(f"{fault.compiler}@{python}")) as faulty:
        return len(before) == 1 and before.isdisjoint(outputs(faulty, finding))


def try_fault(fault: Fault, mode: str, options: Sequence[str], folder: Path) -> Result:
    python = make_copy(fault, folder / "copy")
    (folder / "change.diff").write_text(fault.diff(), encoding="utf-8")
    aim = ["--pass", fault.subject] if mode == "pass" else ["--changed", folder / "change.diff"]
    arguments = ["--target", f"{fault.compiler}@{python}", *aim, "--cpu-time", "2m", "--seed", 1, *options]
    for stop_early in (True, False):  # again in full, where another bug ended the first run
        status, totals, is_stopped = run_job(folder, arguments, stop_early=stop_early)
        seconds = totals["cpu_seconds"]["total"]
        for one in failing(totals) if status == 1 else ():
            with Store(folder / "out") as store:
                finding = find_record(store, one["id"]).finding
            if is_caused(finding, fault, python):
                return Result(True, status, seconds, describe(one))
        if not is_stopped:
            break
    others = "; ".join(map(describe, failing(totals)))
    return Result(False, status, seconds, f"not the fault's: {others}" if others else f"{totals['checks']:,} checks")


def try_comment(number: int, options: Sequence[str], folder: Path) -> Result:
    change = COMMENTS[number % len(COMMENTS)]
    name, python = change.compiler, make_copy(change, folder / "copy")
    against = ["--reference", f"{name}@{sys.executable}", "--baseline", "none"]
    arguments = ["--target", f"{name}@{python}", *against, "--cpu-time", "1m", "--seed", number + 1, *options]
    status, totals, _ = run_job(folder, arguments, stop_early=False)
    counts = f"{name}: {totals['checks']:,} checks, {len(totals['findings'])} findings"
    detail = "; ".join([counts, *map(describe, failing(totals))])
    return Result(status == 0, status, totals["cpu_seconds"]["total"], detail)


def verify(fault: Fault, folder: Path) -> Result:
    """The script must end by itself: a traceback also gives status 1, and shows nothing."""
    on_copy = subprocess.run(
        [make_copy(fault, folder / "copy"), fault.script], capture_output=True, text=True, check=False
    )
    try:
        runpy.run_path(str(fault.script))
        on_release = 0
    except SystemExit as end:
        on_release = int(end.code or 0)
    is_shown = on_copy.returncode == 1 and "Traceback" not in on_copy.stderr and on_release == 0
    return Result(
        is_shown, on_copy.returncode, 0.0, f"exit {on_release} on the release {on_copy.stderr[-200:]}".strip()
    )


def describe(finding: Any) -> str:
    return "{id} {status} {kind} in {component}".format_map(finding)


def result_of(trial: Callable[[Path], Result], folder: Path) -> Result:
    """A trial that went wrong keeps its copy of the compiler, for a closer look."""
    saved = folder / "result.json"
    if not saved.exists():
        folder.mkdir(parents=True, exist_ok=True)
        result = trial(folder)
        saved.write_text(json.dumps(asdict(result)))
        if result.is_right:
            shutil.rmtree(folder / "copy")
    return Result(**json.loads(saved.read_text()))


@cache
def components_with_bugs(compiler: str) -> set[str]:
    return {entry.finding.component for entry in choose_baseline(None).of(compiler)}


def has_known_bug(fault: Fault) -> bool:
    return fault.subject in components_with_bugs(fault.compiler)


def main() -> None:
    faults = load_faults()
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("folder", type=Path)
    modes = parser.add_mutually_exclusive_group(required=True)
    modes.add_argument("--pass", dest="mode", action="store_const", const="pass", help="name each fault's pass")
    modes.add_argument("--changed", dest="mode", action="store_const", const="changed", help="give each fault's diff")
    modes.add_argument("--verify", dest="mode", action="store_const", const="verify", help="run each fault's script")
    modes.add_argument("--comment", type=int, metavar="RUNS", help="change only a comment; every run must exit 0")
    parser.add_argument("--only", nargs="+", choices=faults, default=list(faults), metavar="NAME", help="these faults")
    asked, options = parser.parse_known_args()
    mode = asked.mode or "comment"
    trials: dict[str, Callable[[Path], Result]]
    if mode == "comment":
        trials = {f"run_{number + 1}": partial(try_comment, number, options) for number in range(asked.comment)}
    elif mode == "verify":
        trials = {name: partial(verify, faults[name]) for name in asked.only}
    else:
        trials = {name: partial(try_fault, faults[name], mode, options) for name in asked.only}
    # Results under other options are other results.
    folder = asked.folder.resolve() / (
        mode + f"-{hashlib.sha256(shlex.join(options).encode()).hexdigest()[:6]}" * bool(options)
    )
    right = {"comment": "green", "verify": "shown"}.get(mode, "red")
    results = {}
    for name, trial in trials.items():
        result = results[name] = result_of(trial, folder / name)
        word = right if result.is_right else f"NOT {right}"
        print(f"{name:30} {word:10} exit {result.status} {result.cpu_seconds:5.0f} s  {result.detail}", flush=True)
    print(f"{sum(result.is_right for result in results.values())} of {len(results)} {right}; the runs are in {folder}")
    if known := [results[name].is_right for name in results if name in faults and has_known_bug(faults[name])]:
        print(f"{sum(known)} of the {len(known)} in passes that have a known bug")
    sys.exit(not all(result.is_right for result in results.values()))


if __name__ == "__main__":
    main()
