"""Compares Clifford programs exactly, on every input, with Stim.

Each free qubit starts in a Bell pair with a partner. A measurement copies its qubit to its bit's wire and to a wire of
the environment, and a reset moves its qubit there. Two sides mean the same when the states left on partners, qubits
and bits have the same stabilisers.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence

import stim

from qfuzz.oracles.wide.fusion import Fusion
from qfuzz.oracles.wide.steps import Difference, Measure, Reset, Sides, Step

# Measuring a partner in a basis leaves its qubit in the conjugate state.
_PREPARED_BY = "0+l0"


class _Side:
    """Stim's qubits are the environment, the wires, the result's bits and the partners, in this order."""

    def __init__(self, steps: list[Step], sides: Sides) -> None:
        start = 2 * sum(isinstance(step, Measure | Reset) for step in steps)
        bits = {bit: start + sides.wires + index for index, bit in enumerate(sides.bits)}
        partners = start + sides.wires + len(bits)
        self.hidden = start if sides.keeps_state else start + sides.wires
        self.simulator = simulator = stim.TableauSimulator()
        simulator.set_num_qubits(partners + sides.free)
        for wire in range(sides.free):
            simulator.h(partners + wire)
            simulator.cx(partners + wire, start + wire)

        def emit(gate: stim.Tableau, wires: Sequence[int]) -> None:
            simulator.do_tableau(gate, [start + wire for wire in wires])

        fusion, spare = Fusion(emit), itertools.count()
        for step in steps:
            if not isinstance(step, Measure | Reset):
                fusion.add(step)
                continue
            fusion.before_measuring(step.wire)
            if isinstance(step, Reset):
                simulator.swap(start + step.wire, next(spare))
                continue
            simulator.cx(start + step.wire, next(spare))
            if step.bit in bits:
                simulator.swap(bits[step.bit], next(spare))
                simulator.cx(start + step.wire, bits[step.bit])
        fusion.finish()

    def stabilisers(self) -> list[stim.PauliString]:
        """Those of the visible qubits. The canonical form eliminates qubits in order, so they are canonical too."""
        return [
            row[self.hidden :] * row.sign
            for row in self.simulator.canonical_stabilizers()
            if not row[: self.hidden].weight
        ]

    def expects(self, observable: stim.PauliString) -> int:
        return self.simulator.peek_observable_expectation(stim.PauliString(self.hidden) + observable)


def difference(sides: Sides) -> Difference:
    """The distance is 0 or 1. Raises `Undecided` where a side is not Clifford."""
    source, output = _Side(sides.source, sides), _Side(sides.output, sides)
    expected, actual = source.stabilisers(), output.stabilisers()
    if expected == actual:
        return Difference(0.0, "0" * sides.wires)
    shared = set(map(str, expected)) & set(map(str, actual))
    suspects = [(row, output) for row in expected] + [(row, source) for row in actual]
    suspects = sorted((pair for pair in suspects if str(pair[0]) not in shared), key=lambda pair: pair[0].weight)
    letters = list(next(row for row, other in suspects if other.expects(row) != 1))
    split = len(letters) - sides.free
    label = "".join(_PREPARED_BY[letter] for letter in letters[split:]).ljust(sides.wires, "0")
    observable = "".join("IXYZ"[letter] for letter in letters[:split]).rjust(sides.wires + len(sides.bits), "I")
    return Difference(1.0, label, observable)
