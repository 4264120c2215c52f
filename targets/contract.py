"""What a pass promises about the meaning of its output."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum


class Keeps(IntEnum):
    NOTHING = 0  # changes the meaning on purpose
    DISTRIBUTION = 1  # the probabilities of the classical results
    STATE = 2  # those, and the quantum state that goes with each


@dataclass(frozen=True)
class Contract:
    """The default is equivalence up to global phase, on every input.

    `phase` is checked for unitary programs only. With `zero_inputs` the promise holds for the all-zero input alone.
    `tolerance` is the error for each gate of the input that the compiler is known to allow itself, and
    `allowance` that for the whole circuit, of a step that approximates by design.
    """

    phase: bool = False
    zero_inputs: bool = False
    keeps: Keeps = Keeps.STATE
    tolerance: float = 0.0
    allowance: float = 0.0

    def __and__(self, other: Contract) -> Contract:
        """What a pipeline of both promises."""
        return Contract(
            self.phase and other.phase,
            self.zero_inputs or other.zero_inputs,
            min(self.keeps, other.keeps),
            self.tolerance + other.tolerance,
            self.allowance + other.allowance,
        )


EXACT = Contract(phase=True)
UP_TO_PHASE = Contract()
FROM_ZERO = Contract(zero_inputs=True)
DISTRIBUTION = Contract(keeps=Keeps.DISTRIBUTION)
NO_MEANING = Contract(keeps=Keeps.NOTHING)
