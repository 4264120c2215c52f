"""Wide compiled circuits with 0, 1 and 5 planted faults, judged by qfuzz and by mqt.qcec under one limit of CPU time.

Run it as `python benchmarks/wide/run.py --qcec PYTHON`, where PYTHON belongs to an environment with mqt.qcec. Each
checker starts from its own form of the two circuits, already in memory. Compiled circuits are kept in `--cache`, under
their family, width and preset; empty it after changing a family or a compiler.
"""

from __future__ import annotations

import os

os.environ.update(dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), "1"))

import argparse
import itertools
import json
import multiprocessing
import pickle
import random
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from families import FAMILIES, HELD_OUT, program_of
from faults import with_faults
from limited import run_limited
from plain_qasm import plain_qasm
from presets import COMPILERS, compile_program

from qfuzz.oracles.allowance import CAP
from qfuzz.oracles.equivalence import METHODS, Output, compare
from qfuzz.oracles.limits import CAMPAIGN, Undecided
from qfuzz.oracles.pair import Goal, Pair
from qfuzz.oracles.plan import Tape, lower
from qfuzz.program.form import Gate, Program
from qfuzz.targets.contract import UP_TO_PHASE

FAULTS = (0, 1, 5)


class Row(NamedTuple):
    name: str
    faults: int
    compile_time: float
    own: tuple[str, float]  # a verdict, and the CPU time for it
    rival: tuple[str, float]

    @property
    def truth(self) -> str:
        return "different" if self.faults else "equal"


def compiled(cache: Path, family: str, compiler: str, level: str) -> tuple[str, Program, Output, float]:
    path = cache / f"{family}-{FAMILIES[family][1]}-{compiler}-{level}.pickle"

    def save() -> str:
        pair = compile_program(program_of(family), compiler, level == "highest")
        path.write_bytes(pickle.dumps((*pair, time.process_time())))
        return "saved"

    if not path.exists() and (outcome := run_limited(lambda: save, 60)[0]) != "saved":
        raise RuntimeError(f"{path.stem} does not compile: {outcome}")
    return path.stem, *pickle.loads(path.read_bytes())


def own_check(source: Program, output: Output) -> Callable[[], str]:
    """With the tolerance at which a compiler's allowances are capped, a tenth of the smallest fault."""
    source, output = pickle.loads(pickle.dumps((source, output)))  # so that the child owns their memory

    def check() -> str:
        try:
            found = compare(source, output, tolerance=CAP)
        except Undecided:
            return "undecided"
        return "undecided" if not found.proved else "different" if found.exceeds(CAP) else "equal"

    return check


def load_kernels() -> None:
    chain = [Gate(name, (qubit, qubit + 1), (0.3,)) for qubit in range(29) for name in ("crx", "cry")]
    pair = Pair(Program.of(30, chain), Program.of(30, chain[::-1]), UP_TO_PHASE, CAMPAIGN)
    for method in METHODS:
        try:
            method.run(pair, Goal(CAP))
        except Undecided:
            continue


def rows_of(options: argparse.Namespace, case: tuple[str, str, str]) -> list[Row]:
    name, source, output, compile_time = compiled(options.cache, *case)
    outputs = [with_faults(output, count, random.Random(f"{name} {count}")) for count in FAULTS]
    own = [run_limited(partial(own_check, source, one), options.limit) for one in outputs]
    rival = [("not-run", 0.0)] * len(outputs)
    if options.qcec:
        is_dynamic = not all(isinstance(step, Tape) for step in lower(output.program.body, CAMPAIGN).steps)
        lines = [
            json.dumps([options.limit, plain_qasm(source), plain_qasm(one.program), one.final, is_dynamic])
            for one in outputs
        ]
        command = [options.qcec, Path(__file__).with_name("rival.py")]
        answers = subprocess.run(command, input="\n".join(lines), stdout=subprocess.PIPE, text=True, check=True)
        rival = [tuple(json.loads(line)) for line in answers.stdout.splitlines()]
    return [Row(name, count, compile_time, *both) for count, *both in zip(FAULTS, own, rival, strict=True)]


def summarise(title: str, rows: Sequence[Row]) -> None:
    own, rival = ({row for row in rows if getattr(row, side)[0] == row.truth} for side in ("own", "rival"))
    print(f"\n{title}: {len(rows)} pairs, compiled in {sum(row.compile_time for row in rows) / len(FAULTS):.0f} s")
    for label, side, right in (("qfuzz", "own", own), ("mqt.qcec", "rival", rival)):
        wrong = sum(getattr(row, side)[0] in {"equal", "different"} - {row.truth} for row in rows)
        by_faults = ", ".join(f"{sum(row.faults == count for row in right)} with {count}" for count in FAULTS)
        print(f"  {label}: {len(right)} right ({len(right) / len(rows):.1%}; {by_faults}), {wrong} wrong")
    print(f"  qfuzz decides {len(own & rival)} of the {len(rival)} that mqt.qcec decides rightly,", end=" ")
    print(f"and {len(own - rival)} of the other {len(rows) - len(rival)}")
    if both := own & rival:
        times = [1000 * statistics.median(getattr(row, side)[1] for row in both) for side in ("own", "rival")]
        print("  median time on those that both decide: {:.0f} ms for qfuzz, {:.0f} ms for mqt.qcec".format(*times))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*", default=list(FAMILIES))
    parser.add_argument("--qcec", metavar="PYTHON")
    parser.add_argument("--limit", type=float, default=2.0, help="CPU seconds for each pair and checker")
    parser.add_argument("--cache", type=Path, default=Path("build/wide"))
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)
    load_kernels()
    cases, rows = itertools.product(options.families, COMPILERS, ("lowest", "highest")), []
    with multiprocessing.get_context("fork").Pool(options.jobs) as pool:
        for row in itertools.chain.from_iterable(pool.imap(partial(rows_of, options), cases)):
            rows.append(row)
            verdicts = (f"{verdict:>10} {seconds:6.3f}" for verdict, seconds in (row.own, row.rival))
            print(f"{row.name:28} {row.faults}", *verdicts, flush=True)
    for title, is_held_out in (("Families that guided the methods", False), ("Families written afterwards", True)):
        if chosen := [row for row in rows if (row.name.partition("-")[0] in HELD_OUT) == is_held_out]:
            summarise(title, chosen)


if __name__ == "__main__":
    main()
