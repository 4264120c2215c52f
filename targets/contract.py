"""What a pass promises about the meaning of its output."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Literal


class Keeps(IntEnum):
    NOTHING = 0  # changes the meaning on purpose; the recipe's `problems` hold it to the result that it documents
    DISTRIBUTION = 1  # the probabilities of the classical results
    STATE = 2  # those, and the quantum state that goes with each


@dataclass(frozen=True)
class Allowance:
    """An error that a compiler allows itself for each gate of its input.

    A `documented` one follows from the compiler's own words or defaults. A `measured` one is a few times the largest
    error that `benchmarks/allowances.py` sees. `reason` gives the words or the figure.
    """

    per_gate: float
    source: Literal["documented", "measured"]
    reason: str


@dataclass(frozen=True)
class Contract:
    """The default is equivalence up to global phase, on every input.

    `phase` is checked for unitary programs only. With `zero_inputs` the promise holds for the all-zero input alone.
    `tolerance` is the error for each gate that a user states for their own compiler; the tables use `allowances`.
    """

    phase: bool = False
    zero_inputs: bool = False
    keeps: Keeps = Keeps.STATE
    tolerance: float = 0.0
    allowances: tuple[Allowance, ...] = ()

    @property
    def per_gate(self) -> float:
        return self.tolerance + sum(allowance.per_gate for allowance in self.allowances)

    def allowing(self, *allowances: Allowance) -> Contract:
        return replace(self, allowances=self.allowances + allowances)

    def __and__(self, other: Contract) -> Contract:
        """What a pipeline of both promises."""
        return Contract(
            self.phase and other.phase,
            self.zero_inputs or other.zero_inputs,
            min(self.keeps, other.keeps),
            self.tolerance + other.tolerance,
            self.allowances + other.allowances,
        )


EXACT = Contract(phase=True)
UP_TO_PHASE = Contract()
FROM_ZERO = Contract(zero_inputs=True)
DISTRIBUTION = Contract(keeps=Keeps.DISTRIBUTION)
NO_MEANING = Contract(keeps=Keeps.NOTHING)
