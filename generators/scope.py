"""What an operation may use at one place in a program that is being drawn."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from qfuzz.generators.angles import symbolic_angle
from qfuzz.generators.swarm import Swarm, max_width
from qfuzz.program.features import Feature
from qfuzz.program.form import Angle, Register, spans


@dataclass(slots=True)
class Scope:
    swarm: Swarm
    qubits: Sequence[int]
    registers: Sequence[tuple[int, ...]] = ()
    variables: Sequence[tuple[int, ...]] = ()
    symbols: Sequence[str] = ()
    measured: list[int] = field(default_factory=list)  # on every path to here, the latest last
    written: set[int] = field(default_factory=set)  # on any path
    depth: int = 0  # enclosing blocks and definitions
    rounds: int = 1  # how often this place may run
    in_control_flow: bool = False
    in_definition: bool = False
    gates_only: bool = False  # the body of a custom gate
    conditional: bool = False
    jumps: tuple[type, ...] = ()  # which of break and continue may stand here

    @staticmethod
    def outermost(swarm: Swarm, qubits: Sequence[int], cregs: tuple[Register, ...], symbols: Sequence[str]) -> Scope:
        registers = [bits for register, bits in spans(cregs) if not register.is_variable]
        variables = [bits for register, bits in spans(cregs) if register.is_variable]
        return Scope(swarm, qubits, registers, variables, symbols)

    def has(self, feature: Feature) -> bool:
        return feature in self.swarm.features

    def inner(self, **changes: Any) -> Scope:
        """The scope of a block that may not run, so that what it measures is forgotten after it."""
        return replace(self, **{"measured": list(self.measured), "depth": self.depth + 1, **changes})

    @property
    def max_width(self) -> int:
        return max_width(self.swarm.profile, len(self.qubits))

    @property
    def bits(self) -> list[int]:
        return [bit for register in self.registers for bit in register]

    def pick_qubits(self, count: int) -> tuple[int, ...]:
        rng = self.swarm.rng
        if count == 1:
            return (rng.choice(self.qubits),)
        qubits = rng.sample(self.qubits, count)
        if count > 2 and rng.random() < 0.4:
            qubits.sort(reverse=rng.random() < 0.5)
        return tuple(qubits)

    def some_qubits(self) -> tuple[int, ...]:
        return self.pick_qubits(self.swarm.rng.randint(1, len(self.qubits)))

    def angle(self) -> Angle:
        if self.symbols and self.swarm.rng.random() < 0.65:
            return symbolic_angle(self.swarm.rng, self.symbols)
        return self.swarm.palette.draw()

    def may_write(self, bits: Sequence[int]) -> bool:
        return self.has(Feature.REWRITTEN_BITS) or (self.rounds == 1 and self.written.isdisjoint(bits))

    def spend_branchings(self, count: int) -> bool:
        """Whether the program can afford to measure or reset this many qubits here; if so, it is charged."""
        if count * self.rounds > self.swarm.branchings:
            return False
        self.swarm.branchings -= count * self.rounds
        return True
