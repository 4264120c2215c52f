"""Chooses the subjects that meet each program, so that they share a compiler's CPU time by their weights.

Costs differ a thousandfold. Each subject is tried with its own chance, its slice of a program's time over its mean
cost, so the choice does not depend on what else accepts the program.
"""

from __future__ import annotations

import random
from collections.abc import Mapping

from qfuzz.program.form import Program
from qfuzz.program.walk import count_ops
from qfuzz.store.tally import Row
from qfuzz.targets.compiler import Compiler
from qfuzz.worker.messages import Pace

SUBJECTS_PER_PROGRAM = 16  # where time may play no part
MOST_TRIES = 3.0  # of one subject on one program
FIRST_GUESS = 0.001
VAIN_DRAW = 2e-5  # CPU seconds of an attempt that leads to no check
OUTLIER = 8  # times the mean; a subject's first call pays for lazy imports, which must not starve it
GRACE = 2.0  # CPU seconds of outliers that a subject is forgiven in all; one that is often slow has to pay
GRACE_FOR_HANGS = 3.0  # beside that, or one slow case would use up a cheap subject's time for many minutes


def heft(program: Program) -> float:
    """About how many usual programs this one costs. Large ones are paid for by their generator, and not by the pass."""
    return max(1.0, count_ops(program) / 10) * max(1.0, program.num_qubits / 5)


class Pacer:
    def __init__(
        self, paces: Mapping[str, Pace], timed: bool, per_program: float = Compiler.seconds_per_program
    ) -> None:
        self._timed, self._per_program = timed, per_program
        total = sum(pace.share for pace in paces.values())
        self._slices = {name: pace.share / total for name, pace in paces.items()}
        self._attempts = {name: pace.attempts + 1 for name, pace in paces.items()}
        self._seconds = {name: pace.seconds + FIRST_GUESS for name, pace in paces.items()}
        self._forgiven = {name: pace.forgiven for name, pace in paces.items()}

    def choose(self, rng: random.Random, repeats: int = 0) -> list[str]:
        if repeats:
            return list(self._slices) * repeats
        chosen: list[str] = []
        for name in self._slices:
            if (count := int(min(self._tries(name), MOST_TRIES) + rng.random())) > 0:
                chosen += [name] * count
        return chosen

    def _tries(self, name: str) -> float:
        return self._slices[name] * (self._per_program / self.mean(name) if self._timed else SUBJECTS_PER_PROGRAM)

    def has_time_to_spare(self, name: str) -> bool:
        """Whether it cannot use up its slice even by meeting every program, as in a run of few passes."""
        return self._tries(name) >= MOST_TRIES

    def mean(self, name: str) -> float:
        return self._seconds[name] / self._attempts[name]

    def charge(
        self, name: str, row: Row, seconds: float = VAIN_DRAW, weight: float = 1.0, *, hung: bool = False
    ) -> None:
        """Counts one attempt on a program of this heft, also in the subject's row."""
        charged = seconds / weight
        if name in self._slices:
            if charged > OUTLIER * FIRST_GUESS:
                excess = charged - OUTLIER * max(self.mean(name), FIRST_GUESS)
                if (forgiven := min(excess, GRACE + GRACE_FOR_HANGS * hung - self._forgiven[name])) > 0:
                    self._forgiven[name] += forgiven
                    row.forgiven += forgiven
                    charged -= forgiven
            self._attempts[name] += 1
            self._seconds[name] += charged
        row.attempts += 1
        row.seconds += seconds
        row.charged += charged
        if hung:
            row.hung += charged
