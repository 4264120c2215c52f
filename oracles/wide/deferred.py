"""A side as a unitary circuit on more wires, which start in |0>: measurements are deferred, and bits are qubits.

The side's own wires come first, then one for each bit of the result, and then those that nobody looks at.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

from qfuzz.oracles.limits import Undecided
from qfuzz.oracles.plan import TapeGate
from qfuzz.oracles.wide.blocks import Blocks, of_steps
from qfuzz.oracles.wide.parities import ONE, Outcome, Parity, Product
from qfuzz.oracles.wide.paulis import LETTERS
from qfuzz.oracles.wide.peeling import peeled
from qfuzz.oracles.wide.steps import FLIP, NESTED, Conditional, Measure, Reset, Side, Sides
from qfuzz.program.gates import SWAP

Observable: TypeAlias = tuple[tuple[int, int], ...]  # qubits, each with the number of a Pauli letter
X, Y, Z = 1, 2, 3
MOST_WIRES = 4096


def deferred(sides: Sides) -> tuple[Blocks, Blocks]:
    """Raises `Undecided`."""
    if sides.source.is_unitary and sides.output.is_unitary and not sides.bits:
        source, output = peeled(sides).source, peeled(sides).output
    else:
        source, output = (_Deferral(side, sides).blocks() for side in (sides.source, sides.output))
    if source.has_marks or output.has_marks:
        raise Undecided("it has a gate or a condition on too many wires")
    return source, output


def visible_letters(sides: Sides) -> Iterator[tuple[int, int]]:
    """The one-qubit observables that the contract covers."""
    yield from ((sides.wires + index, Z) for index in range(len(sides.bits)))
    yield from ((wire, letter) for wire in range(sides.wires if sides.keeps_state else 0) for letter in (Z, X, Y))


def spelt(observable: Observable, sides: Sides) -> str:
    """As a `Witness` has it."""
    letters = dict(observable)
    return "".join(LETTERS[letters.get(qubit, 0)] for qubit in range(sides.wires + len(sides.bits)))


class _Deferral:
    def __init__(self, side: Side, sides: Sides) -> None:
        self._gates: list[TapeGate] = []
        self._count = sides.wires + len(sides.bits)
        results = list(enumerate(side.results, sides.wires))
        # An outcome that is a bit of the result goes straight to that bit's wire.
        self._wire_of: dict[Outcome | Product, int] = {
            member: wire
            for wire, result in results
            for member in result
            if len(result) == 1 and isinstance(member, Outcome)
        }
        for step in side.steps:
            if isinstance(step, Measure):
                if step.outcome not in self._wire_of:
                    self._wire_of[step.outcome] = self._fresh()
                self._flip(self._wire_of[step.outcome], step.wire)
            elif isinstance(step, Reset):
                self._gates.append(TapeGate(SWAP.tobytes(), (step.wire, self._fresh()), (), ()))
            elif isinstance(step, Conditional):
                entries, wires, controls, values = step.gate
                self._gates.append(TapeGate(entries, wires, (self._holding(step.condition), *controls), (1, *values)))
            elif isinstance(step, TapeGate):
                self._gates.append(step)
            else:
                raise Undecided(NESTED)
        for wire, result in results:
            if (holder := self._holding(result)) != wire:
                self._flip(wire, holder)

    def blocks(self) -> Blocks:
        return of_steps(enumerate(self._gates), self._count)

    def _fresh(self) -> int:
        if self._count >= MOST_WIRES:
            raise Undecided("it has too many measurements to defer")
        self._count += 1
        return self._count - 1

    def _flip(self, wire: int, *controls: int) -> None:
        self._gates.append(TapeGate(FLIP, (wire,), controls, (1,) * len(controls)))

    def _holding(self, parity: Parity) -> int:
        """A wire that holds this value from now on."""
        key = next(iter(parity)) if len(parity) == 1 else Product(frozenset([parity]))
        if key not in self._wire_of:
            self._wire_of[key] = wire = self._fresh()
            for member in parity:
                factors = [frozenset([member])] if isinstance(member, Outcome) else member.factors
                self._flip(wire, *() if member == ONE else map(self._holding, factors))
        return self._wire_of[key]
