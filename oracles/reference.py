"""The reference semantics: runs a plan on some inputs, following every branch with its classical record."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from qfuzz.oracles.limits import NEGLIGIBLE_WEIGHT, THOROUGH, Budget, Undecided, Undefined
from qfuzz.oracles.plan import Choice, Loop, Plan, Steps, Tape, lower
from qfuzz.program import form
from qfuzz.program.expressions import evaluate_value
from qfuzz.program.form import Program, Value
from qfuzz.program.gates import Matrix
from qfuzz.program.walk import bound

MERGE_ABOVE = 16  # branches
STEP_WORK, RECORD_WORK = 2000, 300  # what Python spends on a step, and on each branch in it
MOST_BRANCHES = 1 << 20


@dataclass
class Branches:
    """Each row of `states` holds one branch's unnormalised state for every input. Bit `i` of a record is bit `i`."""

    states: Matrix
    records: list[int]

    def take(self, rows: list[int]) -> Branches:
        return (
            self if len(rows) == len(self.records) else Branches(self.states[rows], [self.records[row] for row in rows])
        )

    @property
    def weight(self) -> float:
        return float(np.vdot(self.states, self.states).real)


def join(parts: Sequence[Branches]) -> Branches:
    filled = [part for part in parts if part.records]
    if len(filled) <= 1:
        return filled[0] if filled else parts[0]
    return Branches(
        np.concatenate([part.states for part in filled]), [record for part in filled for record in part.records]
    )


def rows_by_record(records: Iterable[int]) -> dict[int, list[int]]:
    rows: dict[int, list[int]] = defaultdict(list)
    for row, record in enumerate(records):
        rows[record].append(row)
    return rows


def require_room(count: int, width: int, budget: Budget) -> None:
    if count << width > budget.amplitudes:
        raise Undecided(f"{width} qubits are too many to simulate")


class Run:
    """A plan's result on `inputs`, one state a row, whose weights add up to 1. They are overwritten."""

    def __init__(self, plan: Plan, inputs: Matrix, budget: Budget) -> None:
        self.plan, self.budget = plan, budget
        self.shape = inputs.shape
        self.cut_off = 0.0  # the probability left in loops that had not ended
        self.work = 0.0
        self._left_by: dict[type, list[Branches]] = {}
        self.branches = self._run(plan.steps, Branches(inputs.reshape(1, -1), [0]))
        if plan.partial and self.branches.weight + self.cut_off < 1 - 1e-9:
            raise Undefined("a library object is used on an input for which it is not defined")

    def measured(self, pending: dict[int, int]) -> Branches:
        """The branches after making some of the plan's last measurements."""
        return self._measure(self.branches, form.Measure(tuple(pending), tuple(pending.values())))

    def distribution(self, mask: int) -> dict[int, np.ndarray]:
        """For each record, cut to the bits of `mask`, its probability on each input."""
        count, size = self.shape
        width = size.bit_length() - 1
        pending = {wire: bit for wire, bit in sorted(self.plan.pending.items()) if mask >> bit & 1}
        weights = (abs(self.branches.states) ** 2).reshape(-1, count, *[2] * width) * count
        traced = tuple(width + 1 - wire for wire in range(width) if wire not in pending)
        weights = weights.sum(axis=traced).reshape(len(weights), count, 1 << len(pending))
        outcomes = [0]
        for bit in pending.values():
            outcomes += [outcome | 1 << bit for outcome in outcomes]
        mask &= ~outcomes[-1]
        result = {}
        for record, rows in rows_by_record(record & mask for record in self.branches.records).items():
            for outcome, weight in zip(outcomes, weights[rows].sum(axis=0).T, strict=True):
                result[record | outcome] = weight
        return result

    def _run(self, steps: Steps, branches: Branches) -> Branches:
        for step in steps:
            if not branches.records:
                break
            self.work += (branches.states.size + 200) * (step.length if isinstance(step, Tape) else 30)
            self.work += STEP_WORK + RECORD_WORK * len(branches.records)
            if self.work > self.budget.work:
                raise Undecided("the program is too long to simulate at its width")
            match step:
                case Tape():
                    step.apply(branches.states)
                case form.Measure():
                    branches = self._merged(self._measure(branches, step))
                case form.Reset():
                    for qubit in step.qubits:
                        states, origins = self._split(branches, qubit, reset=True)
                        branches = self._merged(Branches(states, [branches.records[origin >> 1] for origin in origins]))
                case form.Assign():
                    branches.records = [_assigned(record, step) for record in branches.records]
                case Choice():
                    branches = self._choose(step, branches)
                case Loop():
                    branches = self._loop(step, branches)
                case _:
                    self._left_by[type(step)].append(branches)
                    branches = branches.take([])
        return branches

    def _split(self, branches: Branches, wire: int, reset: bool) -> tuple[Matrix, list[int]]:
        from qfuzz.oracles import kernel

        if 2 * branches.states.size > self.budget.amplitudes or 2 * len(branches.records) > MOST_BRANCHES:
            raise Undecided("the program has too many measurement branches")
        states, origins = kernel.split(branches.states, wire, reset)
        return states, origins.tolist()

    def _measure(self, branches: Branches, measure: form.Measure) -> Branches:
        for qubit, bit in zip(measure.qubits, measure.bits, strict=True):
            states, origins = self._split(branches, qubit, reset=False)
            flip, cleared = bit in measure.inverted, [record & ~(1 << bit) for record in branches.records]
            branches = Branches(states, [cleared[origin >> 1] | (origin & 1 ^ flip) << bit for origin in origins])
        return branches

    def _choose(self, choice: Choice, branches: Branches) -> Branches:
        case_of = {value: index for index, (values, _) in enumerate(choice.cases) for value in values}
        bodies = [*(steps for _, steps in choice.cases), choice.default]
        chosen = rows_by_record(case_of.get(evaluate_value(choice.subject, record), -1) for record in branches.records)
        return join([self._run(bodies[index], branches.take(rows)) for index, rows in chosen.items()])

    def _loop(self, loop: Loop, branches: Branches) -> Branches:
        outer, done = self._left_by, [branches.take([])]
        for index in range(len(loop.rounds) if loop.condition is None else self.budget.rounds + 1):
            if loop.condition is not None:
                if index or not loop.body_first:
                    branches = _drop_false(loop.condition, branches, done)
                if index == self.budget.rounds or branches.weight < self.budget.unfollowed:
                    self.cut_off += branches.weight
                    branches = branches.take([])
                    break
            self._left_by = {form.Break: done, form.Continue: []}
            branches = self._run(loop.rounds[index % len(loop.rounds)], branches)
            branches = self._merged(join([branches, *self._left_by[form.Continue]]))
        self._left_by = outer
        return self._merged(join([*done, branches]))

    def _merged(self, branches: Branches) -> Branches:
        """The same mixture in as few branches as its rank allows, so that loops and resets do not multiply them."""
        if len(branches.records) <= MERGE_ABOVE or len(branches.records) < 2 * len(set(branches.records)):
            return branches
        parts = []
        for record, rows in rows_by_record(branches.records).items():
            states = branches.states[rows]
            if len(rows) > 1:
                self.work += states.size * min(states.shape) * 4 + 30_000
                _, scales, directions = np.linalg.svd(states, full_matrices=False)
                states = (scales[:, None] * directions)[scales**2 > NEGLIGIBLE_WEIGHT]
            parts.append(Branches(np.ascontiguousarray(states), [record] * len(states)))
        return join(parts)


def _drop_false(condition: Value, branches: Branches, dropped: list[Branches]) -> Branches:
    rows = rows_by_record(bool(evaluate_value(condition, record)) for record in branches.records)
    dropped.append(branches.take(rows[False]))
    return branches.take(rows[True])


def _assigned(record: int, assign: form.Assign) -> int:
    value = evaluate_value(assign.value, record)
    for position, bit in enumerate(assign.bits):
        record = record & ~(1 << bit) | (value >> position & 1) << bit
    return record


def _plan_of(program: Program, inputs: int, budget: Budget = THOROUGH) -> Plan:
    require_room(inputs, program.num_qubits, budget)
    return lower((bound(program, program.bindings[0]) if program.bindings else program).body, budget)


def _images(program: Program, count: int) -> Matrix:
    """The images of the first basis states as columns, with the first qubit most significant."""
    width = program.num_qubits
    plan = _plan_of(program, count)
    if not plan.is_unitary:
        raise Undefined("the program is not unitary")
    order = np.arange(1 << width).reshape([2] * width).transpose().ravel()
    states = np.zeros((count, 1 << width), dtype=np.complex128)
    states[range(count), order[:count]] = 1
    for tape in plan.steps:
        assert isinstance(tape, Tape)
        tape.apply(states)
    return states[:, order].T


def unitary_of(program: Program) -> Matrix:
    """With the first qubit most significant, and symbols at their first binding."""
    return _images(program, 1 << program.num_qubits)


def state_of(program: Program) -> Matrix:
    """The state that a unitary program makes from all zeros."""
    return _images(program, 1)[:, 0]


def distribution_of(program: Program, budget: Budget = THOROUGH) -> dict[int, float]:
    """The probability of each result from all zeros. Bit `i` of a key is the program's bit `i`."""
    plan = _plan_of(program, 1, budget)
    run = Run(plan, np.eye(1, 1 << program.num_qubits, dtype=np.complex128), budget)
    if run.cut_off > 1e-6:
        raise Undecided("a loop does not end soon enough")
    weights = run.distribution(sum(1 << bit for bit in program.result_bits))
    return {record: float(weight[0]) for record, weight in weights.items() if weight[0] > 1e-18}
