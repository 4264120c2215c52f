"""A program under construction, and the words that families write it in.

Families write the richest form (custom gates, modifiers, library objects, loops); `spelling` then rewrites whatever
the sketch's profile lacks.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from qfuzz.generators.angles import generic_angle, grid_angle
from qfuzz.generators.templates.answers import Answer
from qfuzz.generators.templates.spelling import Speller
from qfuzz.program.features import Feature, Profile
from qfuzz.program.form import (
    Angle,
    Call,
    Data,
    Definition,
    For,
    Gate,
    Measure,
    Modifier,
    Op,
    Program,
    Register,
    Symbol,
)
from qfuzz.program.library import LIBRARY
from qfuzz.program.walk import free_symbols, qubits_of, remap, unrolled

Wires: TypeAlias = tuple[int, ...]


@dataclass(frozen=True)
class Family:
    """`build` writes an instance of any size from the least of `sizes` up. The generator draws from `sizes`."""

    name: str
    build: Callable[[Sketch, int], Answer]
    sizes: tuple[int, ...]
    needs: frozenset[Feature] = frozenset()


def layer(name: str, qubits: Iterable[int], *params: Angle) -> list[Op]:
    return [Gate(name, (qubit,), params) for qubit in qubits]


def marked(qubits: Sequence[int], mask: Sequence[int]) -> list[int]:
    return [qubit for qubit, chosen in zip(qubits, mask, strict=True) if chosen]


class Sketch:
    def __init__(self, rng: random.Random, profile: Profile) -> None:
        self.rng, self.profile = rng, profile
        self.ops: list[Op] = []
        self.fresh = True  # whether `qubits` still hands out qubits in |0>
        self._qubit_groups: list[int] = []
        self._bit_groups: list[int] = []
        self._reusable: list[int] = []
        self._values: dict[str, float] = {}
        self._definitions = 0

    @property
    def num_qubits(self) -> int:
        return sum(self._qubit_groups)

    @property
    def num_bits(self) -> int:
        return sum(self._bit_groups)

    def has(self, *features: Feature) -> bool:
        return self.profile.features.issuperset(features)

    def has_object(self, name: str, width: int) -> bool:
        """Whether a library object may stand here. One that needs zeroed operands may only on fresh qubits."""
        fits = self.has(Feature.LIBRARY) and (width <= 2 or self.has(Feature.WIDE_GATES))
        return fits and name in self.profile.gates and (self.fresh or not LIBRARY[name].zeroed(width))

    def chance(self, probability: float = 0.5) -> bool:
        return self.rng.random() < probability

    def mask(self, width: int) -> tuple[int, ...]:
        return tuple(self.rng.getrandbits(1) for _ in range(width))

    def angle(self) -> float:
        """Often a multiple of π/4, where compilers take special paths."""
        return grid_angle(self.rng) if self.chance() else generic_angle(self.rng)

    def symbol(self, value: float) -> Angle:
        """The value, or a new symbol that the program's first binding sets to it."""
        if not self.has(Feature.SYMBOLS) or self.chance(0.25):
            return value
        name = f"theta{len(self._values)}"
        self._values[name] = value
        return Symbol(name)

    def qubits(self, count: int) -> Wires:
        reused, self._reusable = self._reusable[:count], self._reusable[count:]
        start, missing = self.num_qubits, count - len(reused)
        if missing:
            self._qubit_groups.append(missing)
        return (*reused, *range(start, start + missing))

    def bits(self, count: int) -> Wires:
        start = self.num_bits
        self._bit_groups.append(count)
        return tuple(range(start, start + count))

    def reuse_qubits(self) -> None:
        """Makes the next part run on the qubits so far, in a random order, before it takes new ones."""
        self.fresh = False
        self._reusable = self.rng.sample(range(self.num_qubits), self.num_qubits)

    def add(self, *ops: Op) -> None:
        self.ops.extend(ops)

    def gate(self, name: str, *qubits: int) -> None:
        self.ops.append(Gate(name, qubits))

    def measure(self, qubits: Sequence[int]) -> Wires:
        bits = self.bits(len(qubits))
        self.add(Measure(tuple(qubits), bits))
        return bits

    def routine(self, ops: Sequence[Op]) -> Routine:
        """Unitary operations as a custom gate over the qubits and symbols that they use."""
        body = unrolled(tuple(ops))
        qubits, symbols = sorted(qubits_of(body)), tuple(free_symbols(body))
        local = remap(body, {qubit: index for index, qubit in enumerate(qubits)})
        self._definitions += 1
        return Routine(Definition(f"g{self._definitions}", len(qubits), local, symbols), tuple(qubits))

    def repeat(self, count: int, ops: Sequence[Op]) -> None:
        self.add(*(ops if count == 1 and self.chance(0.8) else [For(tuple(range(count)), tuple(ops))]))

    def program(self) -> Program:
        body = Speller(self.profile).block(self.ops)
        first = {name: self._values[name] for name in free_symbols(body)}
        bindings = (Data(first), Data({name: self.angle() for name in first})) if first else ()
        return Program(self._registers("q", self._qubit_groups), self._registers("c", self._bit_groups), body, bindings)

    def _registers(self, stem: str, sizes: Sequence[int]) -> tuple[Register, ...]:
        if len(sizes) > 1 and self.has(Feature.SEVERAL_REGISTERS):
            return tuple(Register(f"{stem}{index}", size) for index, size in enumerate(sizes))
        return (Register(stem, sum(sizes)),) if sizes else ()


@dataclass(frozen=True)
class Routine:
    """A custom gate together with the qubits that it was written on."""

    definition: Definition
    qubits: Wires

    def call(self, *modifiers: Modifier, controls: Wires = ()) -> Call:
        return Call(self.definition, controls + self.qubits, tuple(map(Symbol, self.definition.params)), modifiers)

    def on(self, qubits: Wires) -> Routine:
        return Routine(self.definition, qubits)
