"""How the time and memory of a wide comparison grow with the gates. Run it as `python benchmarks/wide/growth.py`."""

from __future__ import annotations

import random
import resource
from collections.abc import Callable
from functools import partial

from limited import run_limited

from qfuzz.oracles.equivalence import compare
from qfuzz.oracles.limits import THOROUGH
from qfuzz.program.form import Gate, Program

WIDTH = 127


def prepare(joins: int) -> Callable[[], str]:
    """A random circuit, against the same with each CX gate written by CZ."""
    rng, source, output = random.Random(0), [], []
    for _ in range(joins):
        pair = tuple(rng.sample(range(WIDTH), 2))
        turn, hadamard = Gate("ry", pair[:1], (rng.random(),)), Gate("h", pair[1:])
        source += [turn, Gate("cx", pair)]
        output += [turn, hadamard, Gate("cz", pair), hadamard]

    def check() -> str:
        before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        assert compare(Program.of(WIDTH, source), Program.of(WIDTH, output), budget=THOROUGH).bound < 1e-6
        return str((resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) // 1024)

    return check


if __name__ == "__main__":
    prepare(500)()  # loads the kernels
    for count in (2500, 10_000, 40_000):
        megabytes, seconds = run_limited(partial(prepare, count), 60)
        print(f"{6 * count:>7,} gates on both sides: {seconds:.2f} s, {megabytes} MB")
