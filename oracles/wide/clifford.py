"""Compares Clifford programs exactly, on every input, with Stim.

Each free qubit starts in a Bell pair with a partner. A measurement copies its qubit to its bit's wire and to a wire of
the environment, and a reset moves its qubit there. Two sides mean the same when the states left on partners, qubits
and bits have the same stabilisers.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence

import stim

from qfuzz.oracles.limits import Budget, Undecided
from qfuzz.oracles.pair import Comparison
from qfuzz.oracles.wide.fusion import NOT_CLIFFORD, Fusion
from qfuzz.oracles.wide.steps import Measure, Reset, Sides, Step

MOST_ROUNDED = 0.1  # two Clifford programs that differ are further apart than this
# Measuring a partner in a basis leaves its qubit in the conjugate state.
_PREPARED_BY = {1: "+", 2: "l", 3: "0"}  # by Stim's numbers for X, Y and Z


class _Side:
    """Stim's qubits are the environment, the wires, the result's bits and the partners, in this order."""

    def __init__(self, steps: list[Step], sides: Sides, budget: Budget) -> None:
        written = [step.bit for step in steps if isinstance(step, Measure)]
        start = sum(isinstance(step, Reset) for step in steps) + 2 * len(written) - len(set(written))
        bits = {bit: start + sides.wires + index for index, bit in enumerate(sides.bits)}
        partners = start + sides.wires + len(bits)
        self.size = partners + sides.free
        # Stim ends the process when it cannot allocate a tableau, which takes half a byte for each pair of qubits.
        if self.size**2 > 4 * budget.amplitudes or len(steps) * (5000 + self.size) > budget.search:
            raise Undecided("it has too many qubits, gates or measurements for a tableau")
        self.hidden = start if sides.keeps_state else start + sides.wires
        self.simulator = simulator = stim.TableauSimulator()
        simulator.set_num_qubits(self.size)
        for wire in range(sides.free):
            simulator.h(partners + wire)
            simulator.cx(partners + wire, start + wire)

        def emit(gate: stim.Tableau, wires: Sequence[int]) -> None:
            simulator.do_tableau(gate, [start + wire for wire in wires])

        fusion, spare, filled = Fusion(emit, budget.search), itertools.count(), set()
        for step in steps:
            if not isinstance(step, Measure | Reset):
                fusion.add(step)
                continue
            fusion.before_measuring(step.wire)
            if isinstance(step, Reset):
                simulator.swap(start + step.wire, next(spare))
                continue
            simulator.cx(start + step.wire, next(spare))
            if step.bit in filled:
                simulator.swap(bits[step.bit], next(spare))
            if step.bit in bits:
                filled.add(step.bit)
                simulator.cx(start + step.wire, bits[step.bit])
        fusion.finish()
        self.error = fusion.error

    def stabilisers(self) -> list[stim.PauliString]:
        """Those of the visible qubits. The canonical form eliminates qubits in order, so they are canonical too."""
        return [
            row[self.hidden :] * row.sign
            for row in self.simulator.canonical_stabilizers()
            if not row[: self.hidden].weight
        ]

    def expects(self, observable: stim.PauliString, bases: Sequence[int]) -> int:
        """On the input that is prepared by measuring the partners in these bases."""
        simulator = self.simulator.copy()
        for partner, basis in enumerate(bases, simulator.num_qubits - len(bases)):
            getattr(simulator, f"postselect_{'_xyz'[basis]}")(partner, desired_value=False)
        return simulator.peek_observable_expectation(stim.PauliString(self.hidden) + observable)


def difference(sides: Sides, budget: Budget) -> Comparison:
    """The distance is 0 or 1, and what was rounded to make the gates Clifford is slack. Raises `Undecided`."""
    source, output = _Side(sides.source, sides, budget), _Side(sides.output, sides, budget)
    expected, actual = source.stabilisers(), output.stabilisers()
    slack = 2**0.5 * (source.error + output.error)  # the factor by which measuring can stretch a distance
    if expected == actual:
        return Comparison(0.0, slack=slack, bound=slack, label="0" * sides.wires)
    if slack > MOST_ROUNDED:
        raise Undecided(NOT_CLIFFORD)
    most_trials = int(budget.search / (1 + sides.free * max(source.size, output.size) ** 2 / 4))
    if not most_trials:
        return Comparison(1.0, slack=slack)
    shared = set(map(str, expected)) & set(map(str, actual))
    suspects = sorted((row for row in expected + actual if str(row) not in shared), key=lambda row: row.weight)
    split = len(suspects[0]) - sides.free
    # A stabiliser that leaves an input open differs on average over it, and perhaps not on |0>.
    trials = [(row, [basis or filler for basis in row[split:]]) for filler in (3, 1, 2) for row in suspects]
    trials = trials[:most_trials]
    row, bases = next((trial for trial in trials if source.expects(*trial) != output.expects(*trial)), trials[0])
    label = "".join(_PREPARED_BY[basis] for basis in bases).ljust(sides.wires, "0")
    observable = "".join("IXYZ"[letter] for letter in row[:split]).rjust(sides.wires + len(sides.bits), "I")
    return Comparison(1.0, slack=slack, label=label, observable=observable)
