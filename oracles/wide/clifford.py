"""Compares Clifford programs exactly, on every input, with Stim.

Each free qubit starts in a Bell pair with a partner. A measurement copies its qubit to a wire of the environment, and a
reset moves its qubit there. Those wires control the Pauli gates that depend on a parity of outcomes, and at last fill
the result's bits. Two sides mean the same when the states left on partners, qubits and bits have the same stabilisers.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

import numpy as np
import stim

from qfuzz.oracles.limits import EQUAL, Budget, Undecided
from qfuzz.oracles.pair import Comparison
from qfuzz.oracles.plan import TapeGate
from qfuzz.oracles.wide.fusion import NOT_CLIFFORD, Fusion
from qfuzz.oracles.wide.parities import ONE, Outcome, Parity
from qfuzz.oracles.wide.steps import FLIP, NESTED, Conditional, Measure, Reset, Side, Sides, Step, full_matrix, wires_of
from qfuzz.program.gates import Matrix, pauli_matrix

MOST_ROUNDED = 0.1  # two Clifford programs that differ are further apart than this
# Measuring a partner in a basis leaves its qubit in the conjugate state.
_PREPARED_BY = {1: "+", 2: "l", 3: "0"}  # by Stim's numbers for X, Y and Z


class _Side:
    """Stim's qubits are the environment, the wires, the result's bits and the partners, in this order."""

    def __init__(self, side: Side, sides: Sides, budget: Budget) -> None:
        steps = side.steps
        start = 0 if side.is_unitary else sum(isinstance(step, Measure | Reset) for step in steps)
        partners = start + sides.wires + len(sides.bits)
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

        self.error = 0.0
        self._records: dict[Outcome, int] = {}  # as wires, and so negative
        fusion, spare = Fusion(emit, budget.search), itertools.count()
        for step in self._with_controlled_paulis(steps) if side.has_logic else steps:
            if not isinstance(step, Measure | Reset):
                if not isinstance(step, TapeGate):
                    raise Undecided(NESTED)
                fusion.add(step)
                continue
            fusion.before_measuring(step.wire)
            if isinstance(step, Reset):
                simulator.swap(start + step.wire, next(spare))
            else:
                self._records[step.outcome] = next(spare) - start
                simulator.cx(start + step.wire, start + self._records[step.outcome])
        for wire, result in enumerate(side.results, sides.wires):
            for gate in self._controlled(FLIP, wire, result):
                fusion.add(gate)
        fusion.finish()
        self.error += fusion.error

    def _controlled(self, pauli: bytes, wire: int, parity: Parity) -> Iterator[TapeGate]:
        for member in parity:
            if member != ONE and not isinstance(member, Outcome):
                raise Undecided("its classical logic is more than parities")
            controls = (self._records[member],) if isinstance(member, Outcome) else ()
            yield TapeGate(pauli, (wire,), controls, (1,) * len(controls))

    def _with_controlled_paulis(self, steps: list[Step]) -> Iterator[Step]:
        """A compiler may spell a conditional Pauli gate as several gates, so those are multiplied up."""
        held: dict[int, tuple[Parity, Matrix]] = {}

        def release(wire: int) -> Iterator[TapeGate]:
            condition, matrix = held.pop(wire)
            pauli = max(map(pauli_matrix, "IXYZ"), key=lambda pauli: abs(np.vdot(pauli, matrix)))
            if (error := float(np.linalg.norm(matrix - np.vdot(pauli, matrix) / 2 * pauli))) > EQUAL:
                raise Undecided(NOT_CLIFFORD)
            self.error += error
            return self._controlled(pauli.tobytes(), wire, condition)

        for step in steps:
            wires = wires_of(step)
            for wire in wires:
                if wire in held and not (isinstance(step, Conditional) and step.condition == held[wire][0]):
                    yield from release(wire)
            if not isinstance(step, Conditional):
                yield step
            elif len(wires) > 1:
                raise Undecided("it has a gate on several qubits under a condition")
            else:
                earlier = held[wires[0]][1] if wires[0] in held else np.eye(2)
                held[wires[0]] = step.condition, full_matrix(step.gate.entries, step.gate.values) @ earlier
        for wire in list(held):
            yield from release(wire)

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
