"""Where the reference stops, and what distances mean."""

from __future__ import annotations

from dataclasses import dataclass

EQUAL = 1e-6  # numerical decompositions in all three compilers stay below this
ROUNDING = 1e-10  # a distance on random inputs above this may hide a larger one, so it is refined
CHANCE = 1e-9  # that a bound from random states is wrong
NEGLIGIBLE_WEIGHT = 1e-20  # of a measurement branch, which is then dropped


def wrong_above(gates: int) -> float:
    """Past this distance a result is a miscompilation. Qiskit's synthesis allows itself up to 2.6e-4 for each gate."""
    return min(0.1, max(1e-2, 3e-4 * gates))


class Undecided(Exception):
    """The reference cannot judge this program within its budget."""


class Undefined(Undecided):
    """The program has no meaning to compare with: it is opaque, or uses an object outside its domain."""


@dataclass(frozen=True)
class Budget:
    amplitudes: int  # held at once, over all inputs and branches; 16 bytes each
    work: float  # gates times amplitudes; about 1e9 a second
    gates: int  # after expanding definitions and loops
    rounds: int = 64  # of a while loop
    unfollowed: float = 1e-9  # the probability at which a while loop counts as ended
    search: float = 5e9  # work on further inputs, in search of the worst one or of a proof
    insists: bool = False  # on a proof, even where that costs many times the first look


CAMPAIGN = Budget(amplitudes=1 << 21, work=5e8, gates=200_000)
THOROUGH = Budget(
    amplitudes=1 << 24, work=6e10, gates=3_000_000, rounds=1000, unfollowed=1e-15, search=3e10, insists=True
)
