"""How far a compiler's output is from its input, by the reference semantics.

Unitary programs differ by the spectral norm of their difference, after aligning the global phase. Dynamic programs
differ by the distance between the unnormalised states that they leave with each classical record, summed over records.
Both are linear in a wrong angle, and about 1 for a wrong gate.
"""

from __future__ import annotations

import cmath
import contextlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from qfuzz.oracles import kernel
from qfuzz.oracles.inputs import free_indices, product_state, random_inputs, simple_labels
from qfuzz.oracles.limits import CAMPAIGN, ROUNDING, Budget, Undecided, Undefined
from qfuzz.oracles.plan import Plan, Tape, lower
from qfuzz.oracles.reference import Run, require_room, rows_by_record
from qfuzz.oracles.wide import factored
from qfuzz.oracles.wide.steps import Difference, Sides, steps_of
from qfuzz.program.form import Barrier, Block, Delay, Program, per_program
from qfuzz.program.gates import Matrix
from qfuzz.program.walk import bound, qubits_of, remap, rewrite
from qfuzz.targets.contract import UP_TO_PHASE, Contract, Keeps

SIMULATE_IDLE_UP_TO = 6  # qubits; above this it pays to look for idle ones
PREFER_STIM_ABOVE = 14  # wires in use
MOST_CUT_OFF = 1e-3


@dataclass(frozen=True)
class Output:
    """A compiled program. Input qubit `q` starts on its qubit `q` and ends on `final[q]`; bits keep their numbers.

    Further qubits start in |0> and must end there, and further bits are scratch.
    """

    program: Program
    final: tuple[int, ...] | None = None


@dataclass(frozen=True)
class Comparison:
    """`phase` is the output's extra global phase, where both sides have one. Loops cut short may explain `slack`."""

    distance: float
    phase: float | None = None
    slack: float = 0.0


@dataclass(frozen=True)
class Witness:
    """An input on which the two sides can be told apart: a product state by its letters, or else its amplitudes.

    Both have the first qubit first (most significant), and cover the `qubits` of the source that are in use. A wide
    program has letters only. If it is Clifford, the sides differ in the expectation of `observable`: a Pauli letter
    for each of those qubits, then for each further wire in use, then I or Z for each bit of the result.
    """

    qubits: tuple[int, ...]
    label: str | None
    amplitudes: tuple[complex, ...]
    distance: float
    observable: str | None = None


def compare(
    source: Program,
    output: Output | Program,
    contract: Contract = UP_TO_PHASE,
    budget: Budget = CAMPAIGN,
    enough: float = float("inf"),
) -> Comparison:
    """Refines a distance above rounding towards the worst input, unless it is already above `enough`.

    Symbols take their first binding. Raises `Undecided`.
    """
    pair = _Pair(source, output, contract, budget)
    result = pair.first_look()
    if isinstance(result, Difference):
        return Comparison(result.distance, None, result.slack)
    distance = result.distance
    if ROUNDING < distance - result.slack <= enough:
        distance = (
            pair.worst_input(result.phase or 0.0)[0] if pair.is_unitary else max(distance, pair.simple_witness()[0])
        )
    return Comparison(distance, result.phase if pair.source.has_phase and pair.output.has_phase else None, result.slack)


def find_witness(
    source: Program, output: Output | Program, contract: Contract = UP_TO_PHASE, budget: Budget = CAMPAIGN
) -> Witness:
    pair = _Pair(source, output, contract, budget)
    if isinstance(found := pair.first_look(), Difference):
        return pair.witness_of(found)
    distance, label = pair.simple_witness()
    state = product_state(label)
    generic = random_inputs(pair.width, pair.zeroed)[:1]
    candidates = [generic]
    if pair.is_unitary:
        # The worst input may only gain a phase, which shows against a part that does not.
        worst = pair.worst_input(found.phase or 0.0)[1]
        candidates += [worst, worst + generic / np.linalg.norm(generic)]
    is_simple = True
    for candidate in (each for each in candidates if np.linalg.norm(each) > ROUNDING):
        candidate = candidate / np.linalg.norm(candidate)
        if (reached := pair.on(candidate).distance) > 3 * distance + ROUNDING:
            distance, state, is_simple = reached, candidate, False
    amplitudes = state.reshape([2] * pair.width).transpose().ravel()
    return Witness(pair.qubits, label if is_simple else None, tuple(amplitudes.tolist()), distance)


def find_wide_witness(source: Program, output: Output | Program, contract: Contract = UP_TO_PHASE) -> Witness:
    """By the methods for wide programs, whatever the width. Raises `Undecided`."""
    pair = _Pair(source, output, contract, CAMPAIGN)
    return pair.witness_of(pair.by_stabilisers() or factored.difference(pair.sides, CAMPAIGN))


@per_program
def _plans(program: Program) -> dict[object, tuple[Plan, dict[tuple[int, int], Run]]]:
    """A source's plan, with its runs on the random inputs, for each budget and choice of qubits."""
    return {}


def _first_binding(program: Program) -> Program:
    return bound(program, program.bindings[0]) if program.bindings else program


class _Pair:
    def __init__(self, source: Program, output: Output | Program, contract: Contract, budget: Budget) -> None:
        output = output if isinstance(output, Output) else Output(output)
        self.contract, self.budget = contract, budget
        self.result_bits = source.result_bits
        self.result_mask = sum(1 << bit for bit in source.result_bits)
        self.qubits = tuple(range(source.num_qubits))
        final = self.qubits if output.final is None else output.final
        body, self.wires = _first_binding(output.program).body, max(source.num_qubits, output.program.num_qubits)
        place = None
        if self.wires > SIMULATE_IDLE_UP_TO:
            body = _acting(body)
            moved = {wire for qubit in self.qubits if final[qubit] != qubit for wire in (qubit, final[qubit])}
            used = sorted(_qubits_in_use(source) | qubits_of(body) | moved)
            if len(used) < self.wires:
                place = {wire: index for index, wire in enumerate(used)}
                self.qubits = tuple(wire for wire in used if wire < source.num_qubits)
                body, final, self.wires = remap(body, place), tuple(place[final[q]] for q in self.qubits), len(used)
        self.width = len(self.qubits)
        if (budget, self.qubits) not in _plans(source):
            own = _first_binding(source).body
            if place is not None:
                own = remap(_acting(own), place)
            _plans(source)[budget, self.qubits] = lower(own, budget), {}
        self.source, self._source_runs = _plans(source)[budget, self.qubits]
        order = [*final, *(wire for wire in range(self.wires) if wire not in final)]
        self.output = lower(body, budget, {wire: index for index, wire in enumerate(order) if wire != index})
        self.zeroed = (1 << self.width) - 1 if contract.zero_inputs else sum(1 << qubit for qubit in self.source.zeroed)
        self.is_unitary = self.source.is_unitary and self.output.is_unitary and contract.keeps is Keeps.STATE

    def first_look(self) -> Comparison | Difference:
        """On the random inputs, or else by a method for wide programs."""
        if self.wires > PREFER_STIM_ABOVE and (exact := self.by_stabilisers()):
            return exact
        try:
            require_room(2, self.wires, self.budget)
            return self.on(None)
        except Undecided as reason:
            if self.wires <= PREFER_STIM_ABOVE or isinstance(reason, Undefined):
                raise
            try:
                return factored.difference(self.sides, self.budget)
            except Undecided as second:
                raise Undecided(f"{reason}, and {second}") from second

    @cached_property
    def sides(self) -> Sides:
        free, keeps_state = 0 if self.contract.zero_inputs else self.width, self.contract.keeps is Keeps.STATE
        return Sides(steps_of(self.source), steps_of(self.output), self.wires, free, self.result_bits, keeps_state)

    def by_stabilisers(self) -> Difference | None:
        from qfuzz.oracles.wide import clifford  # loads Stim

        with contextlib.suppress(Undecided):
            return clifford.difference(self.sides)
        return None

    def witness_of(self, found: Difference) -> Witness:
        return Witness(self.qubits, found.label[: self.width], (), found.distance, found.observable)

    def _padded(self, inputs: Matrix) -> Matrix:
        if self.wires == self.width:
            return inputs.copy()
        states = np.zeros((len(inputs), 1 << self.wires), dtype=np.complex128)
        states[:, : inputs.shape[1]] = inputs
        return states

    def on(self, inputs: Matrix | None) -> Comparison:
        """Compares on these inputs, or on the random ones."""
        if inputs is None:
            inputs = random_inputs(self.width, self.zeroed)
            if (self.zeroed, self.wires) not in self._source_runs:
                self._source_runs[self.zeroed, self.wires] = Run(self.source, self._padded(inputs), self.budget)
            expected = self._source_runs[self.zeroed, self.wires]
        else:
            expected = Run(self.source, self._padded(inputs), self.budget)
        if expected.cut_off > MOST_CUT_OFF:
            raise Undecided("a loop does not end soon enough")
        actual = Run(self.output, self._padded(inputs), self.budget)
        if self.is_unitary:
            phase = cmath.phase(np.vdot(expected.branches.states, actual.branches.states))
            difference = actual.branches.states - cmath.exp(1j * phase) * expected.branches.states
            return Comparison(np.vdot(difference, difference).real ** 0.5, phase)
        measure = self._distribution_distance if self.contract.keeps is Keeps.DISTRIBUTION else self._state_distance
        # What the source leaves in its loops bounds what either side may lack; an output that loops on is wrong.
        return Comparison(measure(expected, actual), None, 2 * expected.cut_off + min(actual.cut_off, 1e-7))

    def _distribution_distance(self, expected: Run, actual: Run) -> float:
        first, second = expected.distribution(self.result_mask), actual.distribution(self.result_mask)
        gaps = [abs(first.get(record, 0) - second.get(record, 0)) for record in first.keys() | second.keys()]
        return float(np.max(np.sum(gaps, axis=0))) / 2

    def _state_distance(self, expected: Run, actual: Run) -> float:
        shared = dict(self.source.pending.items() & self.output.pending.items())
        shared = {wire: bit for wire, bit in shared.items() if self.result_mask >> bit & 1}
        first, second = (
            run.measured({wire: bit for wire, bit in run.plan.pending.items() if wire not in shared})
            for run in (expected, actual)
        )
        mask = self.result_mask & ~sum(1 << bit for bit in shared.values())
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

    def simple_witness(self) -> tuple[float, str]:
        """The plainest product state that comes near the largest distance among them."""
        labels = list(simple_labels(self.width, self.zeroed))[: 64 if self.wires <= 14 else 6]
        distances = np.nan_to_num([self.on(product_state(label)).distance for label in labels], nan=2.0).tolist()
        return max(distances), next(
            label for label, distance in zip(labels, distances, strict=True) if distance >= 0.99 * max(distances)
        )

    def worst_input(self, phase: float) -> tuple[float, Matrix]:
        """The spectral norm of the difference, and the input that reaches it."""
        sides = [[step for step in plan.steps if isinstance(step, Tape)] for plan in (self.source, self.output)]
        free = free_indices(self.width, self.zeroed)

        def difference(states: Matrix, tapes: list[list[Tape]], turn: float | None) -> Matrix:
            images = [states.copy(), states.copy()]
            for image, side in zip(images, tapes, strict=True):
                for tape in side:
                    tape.apply(image)
            turn = cmath.phase(np.vdot(images[0], images[1])) if turn is None else turn
            return images[1] - cmath.exp(1j * turn) * images[0]

        state = np.zeros((1, 1 << self.wires), dtype=np.complex128)
        if len(free) <= 32 and len(free) << self.wires <= self.budget.amplitudes:
            basis = np.zeros((len(free), 1 << self.wires), dtype=np.complex128)
            basis[range(len(free)), free] = 1
            left, scales, _ = np.linalg.svd(difference(basis, sides, None), full_matrices=False)
            state[0, free], norm = left[:, 0].conj(), float(scales[0])
        else:
            adjoints = [[tape.adjoint() for tape in reversed(side)] for side in sides]
            direction = random_inputs(self.width, self.zeroed)[0, free]
            norm = 0.0
            for _ in range(12):  # power iteration; a fault on few basis states stands out after one round
                state[0, free] = direction / np.linalg.norm(direction)
                image = difference(state, sides, phase)
                norm, before = float(np.linalg.norm(image)), norm
                if norm < 1e-14 or norm < 1.001 * before:
                    break
                direction = difference(image / norm, adjoints, -phase)[0, free]
        return norm, state[:, : 1 << self.width]


@per_program
def _qubits_in_use(program: Program) -> set[int]:
    return qubits_of(_acting(program.body))


def _acting(block: Block) -> Block:
    return rewrite(block, lambda op: () if isinstance(op, Barrier | Delay) else (op,))
