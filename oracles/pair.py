"""Two programs lowered onto the same wires, and what a method of comparison finds about them."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from qfuzz.oracles.limits import Budget
from qfuzz.oracles.plan import Plan, lower
from qfuzz.oracles.reference import Run
from qfuzz.oracles.wide.steps import Sides, side_of
from qfuzz.program.form import Barrier, Block, Delay, Gate, Program, per_program
from qfuzz.program.walk import bound, qubits_of, remap, rewrite
from qfuzz.targets.contract import Contract, Keeps

SIMULATE_IDLE_UP_TO = 6  # qubits; above this it pays to look for idle ones
WIRES_FOR_ONE_GATE = 256  # a gate's control masks have a bit for each wire, so in a wide program it counts as several


@dataclass(frozen=True)
class Output:
    """A compiled program. Input qubit `q` starts on its qubit `q` and ends on `final[q]`; bits keep their numbers.

    Further qubits start in |0> and must end there, and further bits are scratch. If the source is
    itself compiled, only its first `inputs` qubits take any input, and its others start in |0>.
    """

    program: Program
    final: tuple[int, ...] | None = None
    inputs: int | None = None


class Goal(NamedTuple):
    """A method is to tell whether the distance exceeds `tolerance`. It need not look for more than `enough`."""

    tolerance: float
    enough: float = math.inf

    @property
    def sought(self) -> float:
        """The distance at which a search for differences may stop."""
        return self.enough if self.enough < math.inf else self.tolerance


class Place(NamedTuple):
    """Where the output stops following the source: near these qubits, at or before the source's `operation`.

    Operations count from 0, with definitions and loops written out. None stands for the end.
    """

    qubits: tuple[int, ...]
    operation: int | None

    def describe(self, name: Callable[[int], str]) -> str:
        when = "by the end" if self.operation is None else f"at or before operation {self.operation + 1}"
        return f"near {', '.join(map(name, self.qubits))}, {when}"


class Comparison(NamedTuple):
    """Some input reaches `distance`, give or take the `slack` that rounding and loops cut short may explain.

    No input exceeds `bound`, which includes the slack, and is infinite after a mere sample. `phase` is the output's
    extra global phase, where both sides have one and the method sees it. `proved` says that the distance is known to
    lie on one side of the tolerance, for every input, and that a promised phase was seen; otherwise `doubt` says why
    not. A method for wide programs gives its input as a `label` and an `observable`, as a `Witness` has them.
    """

    distance: float
    phase: float | None = None
    slack: float = 0.0
    bound: float = math.inf
    method: str = ""
    proved: bool = False
    doubt: str = ""
    misses_phase: bool = False  # it is promised, and the method cannot see it
    label: str | None = None
    observable: str | None = None
    place: Place | None = None
    may_be_more: bool = False  # the method finds some difference, and not the largest

    def exceeds(self, tolerance: float) -> bool:
        return not self.distance - self.slack <= tolerance  # NaN does

    def is_sampled_pass(self, tolerance: float) -> bool:
        """Whether nothing stands in the way of a pass but the inputs that were not tried."""
        return self.distance + self.slack <= tolerance < self.bound


@per_program
def _plans(program: Program) -> dict[object, tuple[Plan, dict[tuple[int, int], Run]]]:
    """A source's plan, with its runs on the random inputs, for each budget and choice of qubits."""
    return {}


def _first_binding(program: Program) -> Program:
    return bound(program, program.bindings[0]) if program.bindings else program


class Pair:
    """The source has `width` qubits in use, and both sides run on `wires`. Those of the mask `zeroed` start in |0>."""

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
            moved = {wire for qubit in self.qubits if final[qubit] != qubit for wire in (qubit, final[qubit])}
            used = sorted(_qubits_in_use(source) | _acted_on(body) | moved)
            if len(used) < self.wires:
                place = {wire: index for index, wire in enumerate(used)}
                self.qubits = tuple(wire for wire in used if wire < source.num_qubits)
                body, final, self.wires = (
                    remap(_acting(body), place),
                    tuple(place[final[q]] for q in self.qubits),
                    len(used),
                )
        self.width = len(self.qubits)
        if self.wires > WIRES_FOR_ONE_GATE:
            budget = replace(budget, gates=budget.gates * WIRES_FOR_ONE_GATE // self.wires)
        if (budget, self.qubits) not in _plans(source):
            own = _first_binding(source).body
            if place is not None:
                own = remap(_acting(own), place)
            _plans(source)[budget, self.qubits] = lower(own, budget), {}
        self.source, self.source_runs = _plans(source)[budget, self.qubits]
        order = [*final, *sorted(set(range(self.wires)).difference(final))]
        self.output = lower(body, budget, {wire: index for index, wire in enumerate(order) if wire != index})
        self.free = self.width if output.inputs is None else sum(qubit < output.inputs for qubit in self.qubits)
        self.free *= not contract.zero_inputs
        self.zeroed = (1 << self.width) - (1 << self.free) | sum(1 << qubit for qubit in self.source.zeroed)
        self.is_unitary = self.source.is_unitary and self.output.is_unitary and contract.keeps is Keeps.STATE
        self.has_phase = self.is_unitary and self.source.has_phase and self.output.has_phase

    @cached_property
    def sides(self) -> Sides:
        source, output = (side_of(plan, self.result_bits) for plan in (self.source, self.output))
        return Sides(source, output, self.wires, self.free, self.result_bits, self.contract.keeps is Keeps.STATE)


@per_program
def _qubits_in_use(program: Program) -> set[int]:
    return _acted_on(program.body)


def _acted_on(block: Block) -> set[int]:
    others = tuple([op for op in block if type(op) is not Gate])
    return {qubit for op in block if type(op) is Gate for qubit in op.qubits} | qubits_of(_acting(others))


def _acting(block: Block) -> Block:
    return rewrite(block, lambda op: () if isinstance(op, Barrier | Delay) else (op,))
