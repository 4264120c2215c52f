"""What a case claims about the results of its calls.

Each claim has an oracle in `oracles.claims`, and a proof for reproducers in `crashes.reproducer.claims`.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

from qfuzz.targets.contract import Contract

SEED_SPAN = 1 << 31


@dataclass(frozen=True)
class Claim:
    """`contract` is what the steps from circuit to circuit promise."""

    contract: Contract

    @property
    def results(self) -> tuple[str, ...]:
        """The variables in which the recipe leaves what is no circuit. A value of None declines the case."""
        return ()


class SameCircuit(Claim):
    """The output means what the input does."""


class DocumentedResult(Claim):
    """The calls change the meaning on purpose, and the recipe's `problems` hold them to what they document."""


@dataclass(frozen=True)
class RoundTrip(Claim):
    """The circuit comes back from a format. With no other step before it, its delays keep their lengths too."""

    alone: bool


@dataclass(frozen=True)
class SameValue(Claim):
    """A law: `actual` agrees with `expected`, which the statement `meaning` sets unless the recipe's source does."""

    meaning: str
    reads_circuit: bool
    tolerance: float
    phase: bool

    @property
    def allowed(self) -> str:
        """As the last arguments of a comparison."""
        return f"{self.tolerance:g}" + ", phase=False" * (not self.phase)


class SameState(Claim):
    """`state` is what the circuit `simulated` makes of all zeros, on `wires`."""

    results = ("state",)


@dataclass(frozen=True)
class Samples(Claim):
    """The counts follow the exact distribution, or with `against_source` the counts of the uncompiled circuit.

    `setup` sets `simulated`, `wires`, `sample`, `measured`, and `source` where that is needed. `unless` goes before the
    call, as in `None if problems else `.
    """

    setup: str
    unless: str
    shots: int
    seed: int
    against_source: bool

    @property
    def results(self) -> tuple[str, ...]:
        return ("counts", "source_counts") if self.against_source else ("counts",)

    @property
    def source(self) -> str:
        lines = [self.setup, f"counts = {self.unless}sample(simulated, *measured, {self.shots}, {self.seed})"]
        if self.against_source:
            seed = (self.seed + SEED_SPAN // 4) % SEED_SPAN
            lines.append(f"source_counts = counts and sample(*source, {self.shots}, {seed})")
        return "\n".join(lines) + "\n"

    def afresh(self, shots: int) -> Samples:
        """Aer seeds its shots with consecutive numbers, so the new seed lies far from the old."""
        return replace(self, shots=shots, seed=(self.seed + SEED_SPAN // 2) % SEED_SPAN)


@dataclass(frozen=True)
class RelatedCounts(Samples):
    """`source` is a compiled follow-up, and nothing but the counts is compared. `blamed` is the last compiling step."""

    blamed: str
