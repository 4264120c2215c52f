"""Compares programs on whole state vectors. docs/oracles.md derives the bounds that random states give."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterator

import numpy as np

from qfuzz.oracles.inputs import free_indices, further_input, product_state, random_inputs, simple_labels
from qfuzz.oracles.limits import CHANCE, ROUNDING, Undecided
from qfuzz.oracles.pair import Comparison, Goal, Pair
from qfuzz.oracles.plan import Plan, Steps, Tape
from qfuzz.oracles.reference import Run, require_room, rows_by_record
from qfuzz.program.gates import Matrix
from qfuzz.targets.contract import Keeps

MOST_CUT_OFF = 1e-3
UNSEEN = 1e-16  # floating point may hide this much of a distance
SMALL = 10  # wires; up to here a campaign spends nothing on proving a pass that shows only rounding
WHOLE_MATRIX_UP_TO = 32  # inputs
MOST_FURTHER_INPUTS = 16


def difference(pair: Pair, goal: Goal) -> Comparison:
    """Starts from two random states, and works on while they leave the goal open. Raises `Undecided`."""
    dense = Simulation(pair)
    found = dense.on(None)
    most = found.distance + found.slack
    if dense.inputs == 1:
        return found._replace(bound=most)
    spread = (2 * dense.inputs / CHANCE**0.5) ** 0.5 if pair.is_unitary else 4 * dense.inputs / CHANCE**0.5
    found = found._replace(bound=spread * (most + UNSEEN))
    needs_proof = found.bound > goal.tolerance and (pair.budget.insists or pair.wires > SMALL)
    if found.exceeds(goal.enough) or not (needs_proof or found.exceeds(ROUNDING)):
        return found
    if not pair.is_unitary:
        return _refined(dense, found, goal)
    norm, bound, _ = dense.worst_input(goal.tolerance)
    return found._replace(distance=norm or found.distance, bound=min(bound, found.bound))


def _refined(dense: Simulation, found: Comparison, goal: Goal) -> Comparison:
    """For programs that are not unitary: the worst input of their first gates, plain inputs, then more random ones."""
    pair, bound, trials = dense.pair, found.bound, [found]
    ends_alike = _split(pair.source)[1] == _split(pair.output)[1] and pair.source.pending == pair.output.pending
    if ends_alike or pair.wires > SMALL:
        _, most, worst = dense.worst_input(goal.tolerance / 2**0.5)
        bound = min(bound, 2**0.5 * most) if ends_alike else bound
        if bound > goal.tolerance:
            trials += map(dense.on, dense.inputs_near(worst))
    if bound > goal.tolerance and any(trial.exceeds(ROUNDING) for trial in trials):
        trials.append(dense.simple_witness()[0])
    largest = 0.0
    for count in range(1, MOST_FURTHER_INPUTS + 1):
        hopeless = dense.inputs * largest > goal.tolerance or any(trial.exceeds(goal.tolerance) for trial in trials)
        if bound <= goal.tolerance or hopeless or dense.is_spent:
            break
        trials.append(dense.on(further_input(pair.width, pair.zeroed, count)))
        largest = max(largest, trials[-1].distance + trials[-1].slack + UNSEEN)
        bound = min(bound, 2 * dense.inputs * largest / CHANCE ** (1 / count))
    return max(trials, key=lambda trial: trial.distance - trial.slack)._replace(bound=bound)


def _split(plan: Plan) -> tuple[list[Tape], Steps]:
    """The gates before the first dynamic operation, and the rest."""
    match plan.steps:
        case [Tape() as first, *rest]:
            return [first], rest
    return [], plan.steps


def _through(tapes: list[Tape], states: Matrix) -> Matrix:
    states = states.copy()
    for tape in tapes:
        tape.apply(states)
    return states


class Simulation:
    """Runs both sides of a pair, which has `inputs` basis states to start from, and counts the work."""

    def __init__(self, pair: Pair) -> None:
        require_room(2, pair.wires, pair.budget)
        self.pair, self.budget = pair, pair.budget
        self.inputs = 1 << pair.width - pair.zeroed.bit_count()
        self._work = 0.0

    @property
    def is_spent(self) -> bool:
        return self._work > self.budget.search

    def _padded(self, inputs: Matrix) -> Matrix:
        if self.pair.wires == self.pair.width:
            return inputs.copy()
        states = np.zeros((len(inputs), 1 << self.pair.wires), dtype=np.complex128)
        states[:, : inputs.shape[1]] = inputs
        return states

    def on(self, inputs: Matrix | None) -> Comparison:
        """Compares on these inputs, or on the two random ones."""
        pair = self.pair
        if inputs is None:
            inputs = random_inputs(pair.width, pair.zeroed)
            if (pair.zeroed, pair.wires) not in pair.source_runs:
                pair.source_runs[pair.zeroed, pair.wires] = Run(pair.source, self._padded(inputs), self.budget)
            expected = pair.source_runs[pair.zeroed, pair.wires]
        else:
            expected = Run(pair.source, self._padded(inputs), self.budget)
        if expected.cut_off > MOST_CUT_OFF:
            raise Undecided("a loop does not end soon enough")
        actual = Run(pair.output, self._padded(inputs), self.budget)
        self._work += expected.work + actual.work + 100 * actual.branches.states.size
        if pair.is_unitary:
            phase = cmath.phase(np.vdot(expected.branches.states, actual.branches.states))
            gap = actual.branches.states
            gap -= cmath.exp(1j * phase) * expected.branches.states
            return Comparison(float(np.vdot(gap, gap).real) ** 0.5, phase if pair.has_phase else None)
        measure = self._distribution_distance if pair.contract.keeps is Keeps.DISTRIBUTION else self._state_distance
        # What the source leaves in its loops bounds what either side may lack; an output that loops on is wrong.
        return Comparison(measure(expected, actual), None, 2 * expected.cut_off + min(actual.cut_off, 1e-7))

    def _distribution_distance(self, expected: Run, actual: Run) -> float:
        first, second = expected.distribution(self.pair.result_mask), actual.distribution(self.pair.result_mask)
        gaps = [abs(first.get(record, 0) - second.get(record, 0)) for record in first.keys() | second.keys()]
        return float(np.max(np.sum(gaps, axis=0))) / 2

    def _state_distance(self, expected: Run, actual: Run) -> float:
        from qfuzz.oracles import kernel

        shared = dict(self.pair.source.pending.items() & self.pair.output.pending.items())
        shared = {wire: bit for wire, bit in shared.items() if self.pair.result_mask >> bit & 1}
        first, second = (
            run.measured({wire: bit for wire, bit in run.plan.pending.items() if wire not in shared})
            for run in (expected, actual)
        )
        mask = self.pair.result_mask & ~sum(1 << bit for bit in shared.values())
        groups = rows_by_record(record & mask for record in first.records + second.records).values()
        if sum(len(rows) ** 2 for rows in groups) * first.states.shape[1] > self.budget.work:
            raise Undecided("the program has too many measurement branches")
        return kernel.mixture_distance(
            np.concatenate([first.states, second.states]),
            np.array([row for rows in groups for row in rows], dtype=np.int64),
            np.cumsum([len(rows) for rows in groups], dtype=np.int64),
            len(first.records),
            sum(1 << wire for wire in shared),
        )

    def simple_witness(self) -> tuple[Comparison, str]:
        """The plainest product state that comes near the largest distance among them."""
        trials = []
        for label in list(simple_labels(self.pair.width, self.pair.zeroed))[: 64 if self.pair.wires <= 14 else 6]:
            found = self.on(product_state(label))
            trials.append((found._replace(distance=2.0) if math.isnan(found.distance) else found, label))
            if self.is_spent:
                break
        largest = max((found for found, _ in trials), key=lambda found: found.distance)
        return largest, next(label for found, label in trials if found.distance >= 0.99 * largest.distance)

    def inputs_near(self, worst: Matrix) -> Iterator[Matrix]:
        """It may only gain a phase, which shows against a part that does not. Measuring may favour a basis state."""
        generic = further_input(self.pair.width, self.pair.zeroed, 0)
        for state in (worst, worst + generic, np.eye(1, worst.size, int(abs(worst).argmax()), dtype=np.complex128)):
            if (norm := np.linalg.norm(state)) > ROUNDING:
                yield state / norm

    def _turns(self, first: list[Tape], second: list[Tape]) -> Matrix:
        """The phase by which the second gates lead the first: for each basis state, if only measurements follow."""
        pair, overlaps = self.pair, np.zeros(1 << self.pair.wires, dtype=np.complex128)
        for row in random_inputs(pair.width, pair.zeroed):
            state = self._padded(row[None])
            overlaps += np.conj(_through(first, state)[0]) * _through(second, state)[0]
        measured = () if _split(pair.source)[1] else pair.source.pending
        others = tuple(pair.wires - 1 - wire for wire in range(pair.wires) if wire not in measured)
        turns = np.exp(1j * np.angle(overlaps.reshape([2] * pair.wires).sum(axis=others, keepdims=True)))
        return np.broadcast_to(turns, [2] * pair.wires).ravel() if measured else turns.ravel()

    def worst_input(self, tolerance: float) -> tuple[float, float, Matrix]:
        """Of the gates before anything dynamic: the largest distance found, a bound on it, and the input."""
        pair = self.pair
        first, second = _split(pair.source)[0], _split(pair.output)[0]
        free = free_indices(pair.width, pair.zeroed)
        if len(free) <= WHOLE_MATRIX_UP_TO and len(free) << pair.wires <= self.budget.amplitudes // 2:
            basis = np.zeros((len(free), 1 << pair.wires), dtype=np.complex128)
            basis[range(len(free)), free] = 1
            expected, actual = _through(first, basis), _through(second, basis)
            turn = cmath.exp(1j * cmath.phase(np.vdot(expected, actual)))
            actual -= (self._turns(first, second) if pair.source.pending else turn) * expected
            left, scales, _ = np.linalg.svd(actual, full_matrices=False)
            state = np.zeros((1, 1 << pair.width), dtype=np.complex128)
            state[0, free] = left[:, 0].conj()
            return float(scales[0]), float(scales[0]), state
        turns = self._turns(first, second)
        undo_first, undo_second = ([tape.adjoint() for tape in side] for side in (first, second))
        state = self._padded(further_input(pair.width, pair.zeroed, 0))
        # Power iteration. The norms multiply up to at least the worst distance to their number, times the start's
        # overlap with the worst input.
        logarithm, norm = math.log(len(free) / CHANCE) / 2, 0.0
        for rounds in range(200 if self.budget.insists else 12):
            image = _through(second, state)
            image -= turns * _through(first, state)
            norm, before = float(np.linalg.norm(image)), norm
            logarithm += math.log(norm + UNSEEN)
            bound = math.exp(logarithm / (2 * rounds + 1))
            self._work += 2 * state.size * (20 + sum(tape.length for tape in first + second))
            is_settled = bound <= tolerance or norm > tolerance
            if norm < 1e-14 or (is_settled and (norm < 1.001 * before or rounds > 10)) or (rounds and self.is_spent):
                break
            image /= norm
            direction = _through(undo_second, image)[0, free] - _through(undo_first, turns.conj() * image)[0, free]
            if not (length := float(np.linalg.norm(direction))) > 0:
                break
            logarithm += math.log(length + UNSEEN)
            state[0, free] = direction / length
        return norm, bound, state[:, : 1 << pair.width]
